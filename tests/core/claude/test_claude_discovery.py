import json
import os

import pytest
from msgspec.structs import replace

from loresift import open_project
from loresift.sources.claude.projects import encode

needs_links = pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")


def make_store(folder):
    folder.mkdir(parents=True)
    (folder / "MEMORY.md").write_text("- [A](a.md)\n")
    (folder / "a.md").write_text("About a")
    return folder


def names(project):
    return [store.name for store in project.stores]


def with_variables(world, **variables):
    return open_project(world.root, env=replace(world.env, variables=variables))


def test_folder_names_count_utf16_units():
    assert encode("E:\\My_App/中😀") == "E--My-App----"


def test_main_committed_and_subagent_stores_are_found(world, memory):
    make_store(memory.path)
    make_store(world.root / ".claude-memory")
    for parent in (world.root / ".claude/agent-memory", world.root / ".claude/agent-memory-local"):
        make_store(parent / "qa")
    make_store(world.home / ".claude/agent-memory/qa")
    (world.root / "src").mkdir()
    project = world.open(world.root / "src")
    assert names(project) == ["claude", "claude@project", "qa", "qa@local", "qa@user"]
    assert len({store.source.audience for store in project.stores}) == 2


def test_a_users_own_subagent_never_takes_a_new_entry(world):
    make_store(world.home / ".claude/agent-memory/qa")
    assert world.open().destination().source.format == "lore"
    assert world.open(source="claude").destination().name == "claude"


def test_a_worktree_shares_its_repositorys_store(world, memory, tmp_path):
    make_store(memory.path)
    world.write(".git/worktrees/w/commondir", "../..\n")
    (tree := tmp_path / "w").mkdir()
    (tree / ".git").write_text(f"gitdir: {world.root / '.git/worktrees/w'}\n")
    (store,) = world.open(tree).stores
    assert (store.source.path, store.source.root) == (memory.path, tree)


def test_a_long_name_is_matched_by_its_start(world):
    root = world.root / ("x" * 100) / ("y" * 100)
    (root / ".git").mkdir(parents=True)
    make_store(world.home / ".claude/projects" / f"{encode(root)[:200]}-1a2b3c" / "memory")
    assert names(world.open(root)) == ["claude"]


def test_variables_move_the_store(world, tmp_path):
    store = make_store(tmp_path / "config/projects/mine/memory")
    variables = {
        "CLAUDE_CONFIG_DIR": str(tmp_path / "config"),
        "CLAUDE_CODE_PROJECT_DIR_NAME": "mine",
    }
    assert with_variables(world, **variables).stores[0].source.path == store


def test_a_store_or_a_folder_of_them_opens_but_a_project_stays_one(world, tmp_path):
    for name in ("qa", "dev"):
        make_store(tmp_path / "team" / name)
    assert names(world.open(tmp_path / "team")) == ["dev", "qa"]
    assert names(world.open(tmp_path / "team/qa")) == ["qa"]
    assert world.open(tmp_path / "team/qa").stores[0].source.root is None
    world.write("MEMORY.md", "Not a store.")
    store = make_store(world.root / "docs/memory")
    assert world.open().scope == "project"
    assert world.open(store).stores[0].source.root == world.root


def test_a_repository_chooses_an_outside_folder_only_with_approval(world):
    target = make_store(world.home / "notes")
    setting = json.dumps({"autoMemoryDirectory": "~/notes"})
    world.write(".claude/settings.json", setting)
    project = world.open()
    assert (project.entries(), project.problems()[0].reason.code) == ([], "link.outside")
    project.user.approve(target)
    assert len(world.open().entries()) == 1


def test_the_users_own_setting_needs_no_approval(world):
    make_store(world.home / "notes")
    (world.home / ".claude").mkdir()
    (world.home / ".claude/settings.json").write_text(
        '\ufeff{"autoMemoryDirectory": "~/notes"}', "utf-8"
    )
    assert len(world.open().entries()) == 1


@needs_links
@pytest.mark.parametrize("link", ["", "qa", "qa/a.md", "qa/MEMORY.md"])
def test_a_link_out_of_the_repository_is_not_followed(world, tmp_path, link):
    outside = make_store(tmp_path / "outside/qa").parent
    path = world.root / ".claude/agent-memory" / link
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(outside / link)
    project = world.open()
    assert (project.entries(), [p.reason.code for p in project.problems()]) == (
        [],
        ["link.outside"],
    )


@needs_links
def test_a_store_linked_into_the_repository_is_one_store(world, memory):
    memory.path.parent.mkdir(parents=True)
    memory.path.symlink_to(make_store(world.root / ".claude-memory"))
    memory.open().forget("a").or_raise()
    assert (names(memory.project), memory.path.is_symlink()) == (["claude"], True)


@pytest.mark.parametrize(
    ("settings", "variables", "on"),
    [
        ({"autoMemoryEnabled": False}, {}, False),
        ({"autoMemoryEnabled": False}, {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "0"}, True),
        ({"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}, {}, False),
        ({}, {"CLAUDE_CODE_SAFE_MODE": "1"}, False),
    ],
)
def test_nothing_is_sent_while_memory_is_off(world, settings, variables, on):
    make_store(world.root / ".claude/agent-memory/qa")
    world.write(".claude/settings.local.json", json.dumps(settings))
    assert bool(with_variables(world, **variables).stores[0].selection().text) == on


def test_all_projects_are_listed_by_their_real_paths(world, tmp_path):
    here, gone, listed = tmp_path / "my_app.v2", tmp_path / "old app", tmp_path / "was.here"
    here.mkdir()
    folders = world.home / ".claude/projects"
    for project in (here, gone, listed):
        make_store(folders / encode(project) / "memory")
    (folders / "-unused/memory").mkdir(parents=True)
    (folders / encode(gone) / "s.jsonl").write_text(json.dumps({"cwd": str(gone / "src")}))
    (world.home / ".claude.json").write_text(json.dumps({"projects": {str(listed): {}}}))
    found = {s.source.project: s.source.root for s in world.open(all_projects=True).stores}
    assert found == {str(here): here, str(gone): None, str(listed): None}


def test_instruction_files_are_those_that_claude_code_loads(world, memory):
    source = memory.fill("").store.source
    world.write("AGENTS.md", "Shared")
    always = world.write(".claude/rules/always.md", "Always")
    world.write(".claude/rules/web.md", "---\npaths: [web/**]\n---\nSometimes")
    assert source.instruction_files() == [always]
    (world.home / "private.md").write_text("Mine")
    main = world.write("CLAUDE.md", "@AGENTS.md\n@~/private.md\n@CLAUDE.md")
    assert source.instruction_files() == [main, always, world.root / "AGENTS.md"]
