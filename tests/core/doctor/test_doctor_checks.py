import os
import shutil
import subprocess
from pathlib import Path

import pytest

from loresift.change import Act
from loresift.doctor import diagnostics, examine, fact, next_fixes
from loresift.reason import why
from loresift_tui.wording import say
from support import add, contents, copy_writable

ENTRIES = ".dsh/lore/entries"
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def note(world, id, *keys, body="Body."):
    lines = "".join(f"{key}\n" for key in keys)
    return world.write(f"{ENTRIES}/note--{id}.md", f"---\nid: {id}\n{lines}---\n\n{body}\n")


def findings(world, but=("lore.no-index",)):
    found = examine(world.open().candidates.values())
    assert all(say(diagnosis.reason) != diagnosis.reason.code for diagnosis in found)
    return [diagnosis for diagnosis in found if diagnosis.reason.code not in but]


def summary(world):
    return [(found.reason.code, found.severity, found.ids) for found in findings(world)]


def fix_all(world):
    project = world.open()
    project.apply(next_fixes(findings(world, ())), "fix").or_raise()
    return project


def aged(path):
    os.utime(path, (1_700_000_000, 1_700_000_000))
    return path


def git(world, *arguments):
    return subprocess.run(["git", *arguments], cwd=world.root, capture_output=True).returncode


def test_no_store_and_a_healthy_store_have_nothing_wrong(world):
    assert findings(world, ()) == []
    add(world.open(), "Prices are whole cents.")
    assert findings(world, ()) == []


def test_each_unreadable_file_is_one_error_and_examining_writes_nothing(world):
    copy_writable(Path(__file__).parents[2] / "data/lore/entries", world.root / ENTRIES)
    before = contents(world.root)
    found = findings(world, ())
    assert [d.severity for d in found] == ["error"] * 5 + ["note"]
    assert all("--bbbb0" in d.path and not d.fix for d in found[:5])
    assert contents(world.root) == before


def test_entries_that_lost_one_successor_are_one_finding(world):
    for id in ("aaaaa1", "aaaaa2"):
        note(world, id, "status: superseded", "supersededBy: gone00")
    note(world, "aaaaa3", "status: superseded")
    assert [(code, set(ids)) for code, _, ids in summary(world)] == [
        ("lore.no-successor", {"aaaaa3"}),
        ("doctor.successor-missing", {"aaaaa1", "aaaaa2"}),
    ]


def test_an_unreadable_successor_is_reported_only_as_unreadable(world):
    note(world, "aaaaa1", "status: superseded", "supersededBy: broken")
    world.write(f"{ENTRIES}/note--broken.md", "---\nid: broken\n")
    assert summary(world) == [("front-matter.unclosed", "error", ())]


def test_a_circle_is_one_finding_without_what_leads_into_it(world):
    for id, by in {"a": "b", "b": "c", "c": "b", "s": "s"}.items():
        note(world, id * 6, "status: superseded", f"supersededBy: {by * 6}")
    assert summary(world) == [
        ("doctor.successor-circle", "error", ("bbbbbb", "cccccc")),
        ("doctor.successor-circle", "error", ("ssssss",)),
    ]


def test_oversized_entries_are_named_and_many_are_one_finding(world):
    note(world, "fits00", body="x" * 2048)
    note(world, "big000", body="长" * 683)
    assert summary(world) == [("doctor.oversized", "warning", ("big000",))]
    for number in range(1, 12):
        note(world, f"big{number:03}", body="x" * 2049)
    assert [(code, len(ids)) for code, _, ids in summary(world)] == [("doctor.many-oversized", 12)]


def test_conflict_markers_in_a_body_are_found_but_a_heading_is_not(world):
    conflict = "<<<<<<< HEAD\r\nUse yarn.\r\n=======\r\nUse pnpm.\r\n>>>>>>> main"
    note(world, "merged", body=conflict)
    note(world, "sample", body=f"Like this:\n```\n{conflict}\n```")
    note(world, "titled", body="Heading\n=======\nLook for <<<<<<< in files.")
    assert summary(world) == [
        ("doctor.merge-conflict", "error", ("merged",)),
        ("doctor.merge-conflict", "note", ("sample",)),
    ]


def test_old_temporary_files_are_one_finding_whose_fix_can_be_undone(world):
    add(world.open(), "Prices are whole cents.")
    old = [aged(world.write(f"{ENTRIES}/a--abc123.md.1x{n}deadbeef.tmp", b"\xff-")) for n in (1, 2)]
    kept = [
        world.write(f"{ENTRIES}/b--abc124.md.1xdeadbeef.tmp", "being written"),
        aged(world.write(f"{ENTRIES}/mine.tmp", "not a writer's")),
        aged(world.write("README.md.1.deadbeef.tmp", "not in the store")),
    ]
    before = contents(world.root)
    assert [code for code, *_ in summary(world)] == ["doctor.leftovers", "doctor.fresh-leftovers"]
    project = fix_all(world)
    assert [path.exists() for path in (*old, *kept)] == [False, False, True, True, True]
    project.changes.undo().or_raise()
    assert contents(world.root) == before


def test_nothing_is_cleared_behind_a_link_out_of_the_project(world):
    (world.home / "entries").mkdir()
    (world.home / "entries/a.md.1.tmp").write_text("theirs")
    aged(world.home / "entries/a.md.1.tmp")
    (world.root / ".dsh").mkdir()
    (world.root / ".dsh/lore").symlink_to(world.home)
    assert summary(world) == [("link.outside", "error", ())]


def test_a_stale_index_is_rebuilt(world):
    add(world.open(), "Prices are whole cents.")
    note(world, "byhand", "title: Added by hand")
    assert summary(world) == [("lore.stale-index", "warning", ())]
    fix_all(world)
    assert "Added by hand" in (world.root / ".dsh/lore/INDEX.md").read_text()
    assert findings(world, ()) == []


@pytest.mark.parametrize(
    ("index", "stale"),
    [
        ("| abc123 | Cents |\r\n", False),
        ("- Prices are cents\n", False),
        ("- [x](entries/note--abc123.md)\n- [y](entries/note--gone00.md)\n", True),
        ("# Index\n", True),
    ],
)
def test_an_index_in_another_layout_is_judged_by_what_it_names(world, index, stale):
    note(world, "abc123", "title: Prices are cents")
    world.write(".dsh/lore/INDEX.md", index)
    assert bool(findings(world)) == stale


@needs_git
@pytest.mark.parametrize("rules", [".dsh\n", "\ufeff.dsh/\r\n*.log", "/.dsh/*\n", "**/.dsh/**\n"])
def test_the_cure_for_gitignore_opens_only_the_store(world, rules):
    git(world, "init")
    entry = add(world.open(), "Prices are whole cents.")
    world.write(".gitignore", rules)
    others = [world.write(name, "") for name in (".dsh/token", "web/.dsh/token")]
    ignored = [git(world, "check-ignore", path) for path in others]
    assert summary(world) == [("lore.git-ignored", "warning", ())]
    fix_all(world)
    assert git(world, "check-ignore", entry.path) == 1
    assert [git(world, "check-ignore", path) for path in others] == ignored
    assert findings(world, ()) == []


@needs_git
def test_a_store_that_is_ignored_by_name_is_left_so(world):
    git(world, "init")
    add(world.open(), "Prices are whole cents.")
    world.write(".gitignore", "*.log\n.dsh/lore/\n")
    (found,) = findings(world)
    assert (found.severity, found.fix, found.reason.params["line"]) == ("note", (), 2)


@pytest.mark.parametrize("folder", [".dsh/lore", ".dsh/lore/entries/old"])
def test_an_entry_outside_the_entries_folder_is_reported(world, folder):
    add(world.open(), "Prices are whole cents.")
    world.write(f"{folder}/stray--abc123.md", "---\nid: abc123\n---\nText\n")
    assert [code for code, *_ in summary(world)] == ["lore.misplaced"]


def test_settings_that_are_ignored_and_pins_that_overflow_are_reported(world):
    for number in range(9):
        note(world, f"pin{number:03}", "pinned: true", f"title: {'Long title ' * 9}")
    world.open().user.save(["lore"], {"maxInjectBytes": 800, "maxEntryBytes": "lots"})
    assert [code for code, *_ in summary(world)] == ["lore.setting-ignored", "lore.pins-left-out"]


def test_a_fix_lists_a_mislaid_topic_but_never_one_that_was_retired(world):
    project = world.open(source="claude")
    retired = add(project, "Prices are whole cents.", title="Prices")
    project.apply([Act(*retired.key, "retire")]).or_raise()
    assert findings(world) == []
    mislaid = Path(retired.path).with_name("seeds.md")
    mislaid.write_text("---\nname: seeds\ndescription: Migrate before seeding\n---\nAlways.\n")
    project = fix_all(world)
    assert (project.find("seeds").status, project.find(retired.id).status) == ("active", "unlisted")


def test_diagnostics_give_counts_budget_and_the_callers_rows(world):
    project = world.open()
    add(project, "Prices are whole cents.", pinned=True)
    extra = fact(why("facts.name"), "extra")
    store, program = diagnostics(list(project.candidates.values()), [extra], lambda _: [extra])
    facts = {row.cells[0].code: row.cells[1] for row in store.rows}
    assert say(facts["facts.entries"]) == "1: 1 active, 1 pinned"
    assert say(facts["facts.budget"]).endswith(" of 16,384 bytes")
    assert facts["facts.path"] == str(world.root / ".dsh/lore")
    assert store.rows[-1] == program.rows[-1] == extra
