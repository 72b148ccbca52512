import json

import pytest
import yaml

from loresift.sources.claude.projects import encode


def fix(memory, *findings):
    changes = [change for finding in findings for change in finding.fix]
    memory.project.apply(changes, "fix").or_raise()


def test_a_tidy_store_has_no_findings(memory):
    memory.write("b.md", "See [[a]], `[[code]]` and [[ -f x ]].")
    memory.fill("<!-- - [T](file.md) -->\n- [A](a.md) — x\n- [Why we shard](b.md)\n", "a")
    assert memory.findings() == {}


def test_an_index_past_its_limit_names_each_lost_entry(memory):
    late = "".join(f"## Late {n}\nx\n" for n in range(20))
    memory.fill("## Facts\n" + "fact\n" * 199 + f"{late}- [A](a.md) — x\n", "a b")
    found = memory.findings()
    assert (found["over-limit"].severity, len(found["over-limit"].ids)) == ("error", 21)
    assert "“Late 19”, a.md" in found["over-limit"].reason.params["names"]
    assert found["unlisted"].fix == ()


def test_a_second_index_needs_one_link(memory):
    memory.write("old/index.md", "- [A](a.md)\n- [B](b.md)\n- [C](c.md)\n")
    (finding,) = memory.fill("# Index\n", "old/a old/b old/c").findings().values()
    assert (finding.reason.params["count"], len(finding.fix)) == (3, 1)
    fix(memory, finding)
    assert memory.findings() == {}


def test_all_fixes_go_in_one_step_and_are_undone_by_one(memory):
    memory.write("y.md", "---\nname:y\ndescription: a: b #1\ntype: user\n---\nx")
    index = "- [a](a.md) - ---\n- [Gone](gone.md) / [B](b.md) — x\n- [Gone too](too.md)\n"
    before = memory.fill(index, "a b").files()
    found = memory.findings()
    assert set(found) == {"dead-line", "empty-hook", "unlisted", "yaml-rejected"}
    fix(memory, *found.values())
    assert memory.read() == "- [a](a.md) - About a\n- [B](b.md) — x\n- [y](y.md) — a: b #1\n"
    assert memory.findings() == {}
    memory.undo().or_raise()
    assert memory.files() == before


def test_links_that_may_still_lead_somewhere_are_not_removed(memory, world):
    world.write("docs/guide.md", "x")
    memory.write("broken.md", "---\n")
    index = "- [A](a.md) — x\n- [G](docs/guide.md)\n- [O](../o.md)\n- [B](broken.md)\n"
    found = memory.fill(index + "- [New](new/a.md) — x\n", "new/a").findings()
    assert {code: f.fix for code, f in found.items()} == {"line-outside": (), "moved-line": ()}


@pytest.mark.parametrize(
    ("description", "code"),
    [("See Issue #19", "yaml-cut"), ("Note: x", "yaml-rejected"), ("`a` b", "yaml-rejected")],
)
def test_front_matter_is_quoted_so_that_yaml_reads_it_whole(memory, description, code):
    memory.write("a.md", f"---\nname: a\ndescription: {description}\ntags: [x, y]\n---\nx\n")
    fix(memory, memory.fill("- [A](a.md) — x\n").findings()[code])
    front = yaml.safe_load(memory.read("a.md").split("---\n")[1])
    assert front == {"name": "a", "description": description, "tags": ["x", "y"]}


def test_alias_bombs_and_deep_nesting_are_not_expanded(memory):
    bomb = "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 9}]\n" for n in range(40))
    memory.write("bomb.md", f"---\nk0: &k0 x\n{bomb}description: *k40\n---\nx")
    memory.write("deep.md", "---\ndescription: " + "[" * 100_000 + "\n---\nx")
    assert set(memory.fill("").findings()["yaml-rejected"].ids) == {"bomb", "deep"}


def test_conflicts_dead_wiki_links_and_settings_are_reported(memory, world):
    settings = {"autoMemoryEnabled": False, "autoMemoryDirectory": "relative"}
    world.write(".claude/settings.json", json.dumps(settings))
    world.write(".claude/settings.local.json", "{")
    memory.fill("<<<<<<< HEAD\nSee [[nothing]]\n=======\n>>>>>>> theirs\n")
    assert set(memory.findings()) == {
        "file.merge-conflict",
        "dead-wiki-link",
        "directory-ignored",
        "off",
        "settings.invalid",
    }


@pytest.mark.parametrize(("old", "stranded"), [("store", True), ("a/shop", True), ("home", False)])
def test_a_store_left_behind_by_a_renamed_project_is_found(memory, world, old, stranded):
    store = world.home / ".claude/projects" / encode(world.root.parent / old) / "memory"
    store.mkdir(parents=True)
    (store / "MEMORY.md").write_text("A fact")
    assert ("stranded" in memory.open().findings()) == stranded
