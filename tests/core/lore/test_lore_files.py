import json
import os
from pathlib import Path

import pytest

from loresift.change import Act, Forget, Redact, Update
from loresift.project import Project
from loresift.units import iso
from support import add, codes, contents, copy_writable

CASES = Path(__file__).parents[2] / "data/lore"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


@pytest.fixture
def project(world):
    copy_writable(CASES / "entries", world.root / ".dsh/lore/entries")
    return world.open()


def test_files_as_people_save_them_read_as_meant(project):
    assert {entry.id for entry in project.entries()} == EXPECTED["entries"].keys()
    for id, expected in EXPECTED["entries"].items():
        entry = project.find(id)
        found = {"injection": project.injection(entry), "updated": iso(entry.updated)}
        for name, value in expected.items():
            value = tuple(value) if isinstance(value, list) else value
            assert found.get(name, entry.value(name)) == value, (id, name)


def test_unreadable_files_are_named_with_their_cause(project):
    found = {Path(p.path).name: (p.reason.code, p.line) for p in project.problems()}
    assert found == {
        "conflict--bbbb05.md": ("file.merge-conflict", 6),
        "empty--bbbb03.md": ("file.empty", None),
        "path-id--bbbb01.md": ("lore.bad-id", None),
        "unclosed--bbbb02.md": ("front-matter.unclosed", 1),
        "utf16--bbbb04.md": ("file.not-utf8", 1),
    }


def test_reading_writes_nothing_and_the_cache_gives_the_same(world, project):
    before = contents(world.root)
    assert world.open().entries() == project.entries()
    assert contents(world.root) == before


@pytest.mark.parametrize(
    "fields", [{"title": 'New: "one" #2'}, {"body": "A\n\nB"}, {"tags": ("x",)}, {"pinned": True}]
)
def test_edit_then_undo_leaves_the_store_byte_for_byte(world, project, fields):
    before, entries = contents(world.root), project.entries()
    outcome = project.apply([Update(e.store, e.id, fields) for e in entries]).or_raise()
    assert all(e.value(name) == value for e in outcome.entries for name, value in fields.items())
    world.open().changes.undo().or_raise()
    assert contents(world.root) == before
    assert world.open().entries() == entries


def test_forget_then_undo_leaves_the_store_byte_for_byte(world, project):
    before, entries = contents(world.root), project.entries()
    project.apply([Forget(e.store, e.id) for e in entries]).or_raise()
    assert project.entries() == []
    project.changes.undo().or_raise()
    assert contents(world.root) == before
    assert project.entries() == entries


@pytest.mark.parametrize("id", ["aaaa07", "aaaa08", "aaaa09", "aaaa20"])
def test_an_edit_changes_only_its_own_line(project, id):
    entry = project.find(id)
    before = Path(entry.path).read_bytes()
    project.apply([Update(entry.store, id, {"tags": ["CI", "ci"]})]).or_raise()
    assert Path(entry.path).read_bytes() == before.replace(b'["build"]', b'["ci"]')


def test_a_new_entry_has_the_plugins_shape(world):
    project = world.open(now=1_772_439_300_000)
    entry = add(project, "Run it.\r\n", title="Seed: last", tags=("DB",), refs=("a.py", "/etc/x"))
    assert Path(entry.path) == world.root / f".dsh/lore/entries/seed-last--{entry.id}.md"
    assert Path(entry.path).read_text() == (
        f'---\nid: {entry.id}\ntitle: "Seed: last"\ntags: ["db"]\nrefs: ["a.py"]\nstatus: active\n'
        "scope: project\norigin: tool\ncreated: 2026-03-02T08:15:00.000Z\n"
        "updated: 2026-03-02T08:15:00.000Z\npinned: false\n---\n\nRun it.\n"
    )
    assert "Seed: last" in (world.root / ".dsh/lore/INDEX.md").read_text()


def test_a_hand_edit_of_equal_size_and_time_is_seen(world, project):
    path = Path(project.find("aaaa20").path)
    status = path.stat()
    path.write_bytes(path.read_bytes().replace(b"Plain body", b"Other body"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert world.open().find("aaaa20").body == "Other body."
    assert project.refresh()
    assert project.find("aaaa20").body == "Other body."


def test_an_oversized_body_is_refused_but_its_file_can_be_pinned(world):
    world.write(".dsh/lore/entries/big--bigbig.md", "---\nid: bigbig\n---\n" + "长" * 1000)
    project = world.open()
    store = project.destination().key
    assert codes(project.apply([Update(store, "bigbig", {"body": "长" * 683})])) == [
        "field.too-long"
    ]
    assert project.apply([Act(store, "bigbig", "pin")]).entries[0].pinned


def test_superseded_needs_a_successor(world):
    project = world.open()
    old = add(project, "Use yarn.", title="Package manager")
    refused = project.apply([Update(old.store, old.id, {"status": "superseded"})])
    assert codes(refused) == ["lore.needs-successor"]
    new = add(project, "Use pnpm.", title="Package manager", supersedes=old.id)
    assert (project.find(old.id).status, project.find(old.id).superseded_by) == (
        "superseded",
        new.id,
    )
    assert project.apply([Act(old.store, old.id, "restore")]).entries[0].superseded_by is None


def test_the_second_file_with_an_id_is_reported_and_forget_can_be_undone(world):
    world.write(".dsh/lore/entries/a--abc123.md", "---\nid: abc123\n---\nOne.")
    world.write(".dsh/lore/entries/a--abc123 copy.md", "---\nid: abc123\n---\nTwo.")
    project, before = world.open(), contents(world.root)
    assert [problem.reason.code for problem in project.problems()] == ["lore.same-id"]
    project.apply([Forget(*project.find("abc123").key)])
    assert project.find("abc123").body == "Two."
    project.changes.undo().or_raise()
    assert contents(world.root) == before


def test_a_recalled_store_is_in_order_and_a_refresh_catches_up(world, project):
    world.write(".dsh/lore/entries/new--newest.md", "---\nid: newest\npinned: true\n---\nNew.")
    recalled = Project(world.root, env=world.env)
    recalled.recall()
    assert recalled.entries() == project.entries()
    assert recalled.refresh()
    assert recalled.entries()[0].id == "newest"
    assert not recalled.refresh()


def test_lines_that_end_in_cr_alone_are_named_as_the_cause(world):
    world.write(".dsh/lore/entries/a--abc123.md", "---\rid: abc123\r---\rBody.\r")
    assert [problem.reason.code for problem in world.open().problems()] == ["file.cr-line-ends"]


def typed(world, line):
    path = world.root / ".dsh/lore/entries/typed--abc123.md"
    path.parent.mkdir(parents=True)
    path.write_text(f"---\nid: abc123\n{line}\n---\nBody\n", encoding="utf-8")
    return world.open()


@pytest.mark.parametrize(
    ("line", "name", "value"),
    [
        ("tags: #db #setup", "tags", ("#db", "#setup")),
        (r'refs: ["tests\test_a.py", "src\new.py"]', "refs", (r"tests\test_a.py", r"src\new.py")),
        (r'title: "Caf\xE9 \U0001F600 \\x41"', "title", "Café 😀 \\x41"),
        ("status: superseded\nsupersededBy: null", "superseded_by", None),
    ],
)
def test_values_from_other_hands_and_libraries(world, line, name, value):
    assert typed(world, line).find("abc123").value(name) == value


@pytest.mark.parametrize("spelt", ["03/02/2026", "last week"])
def test_the_doctor_names_an_unclear_time(world, spelt):
    found = {d.reason.code: d.reason for d in typed(world, f"updated: {spelt}").examine()}
    assert found["lore.unclear-time"].params == {"ids": ("abc123",), "value": spelt}


def test_redacting_renames_a_file_whose_former_title_held_the_secret(world):
    project, secret = world.open(), "zq7vtr9xkk41mm02"
    entry = add(project, f"{secret} is the token")
    project.apply([Update(entry.store, entry.id, {"title": "Access"})]).or_raise()
    project.apply([Redact(entry.store, (secret,))]).or_raise()
    assert Path(project.find(entry.id).path).name == f"access--{entry.id}.md"
    assert secret not in str(contents(world.root))
