import pytest

from loresift.change import Act, Forget, Update
from loresift.selection import Ask
from support import SHARED, add, codes, needs_shared

HEADER = "# Memory\n\n> Kept by a plugin,\n> in two lines.\n"
CLONED = f"""{HEADER}
## Work Log

- [2026-08-20 09:30] [Work Log] Shipped the cart — It went out on Friday.

## Lessons Learned

- [2026-08-21 10:00] [Lessons Learned] Seed after migrating:

- the tables must exist
"""


def test_a_clone_shows_its_entries_read_only(memoir):
    memoir.view.write_text(CLONED, "utf-8")
    project = memoir.open()
    [store] = project.stores
    lesson, work = project.entries()
    assert (work.kind, work.title, work.body) == (
        "work",
        "Shipped the cart",
        "It went out on Friday.",
    )
    assert lesson.body == "Seed after migrating:\n\n- the tables must exist"
    assert (store.fields(work), store.verbs(work), store.selection().ids) == ((), ("import",), ())
    outcome = project.apply([Forget(*work.key), Act(*work.key, "pin")])
    assert codes(outcome) == ["memoir.import-first"] * 2
    assert (memoir.view.read_text("utf-8"), memoir.path.exists()) == (CLONED, False)


@pytest.mark.parametrize(
    "saved", [CLONED, "\ufeff" + CLONED.replace("\n", "\r\n")], ids=["lf", "crlf"]
)
def test_import_keeps_ids_and_the_file_and_can_be_undone(memoir, saved):
    memoir.configure(language="en")
    memoir.view.write_bytes(saved.encode())
    project = memoir.open()
    strays = project.entries()
    project.apply([Act(*entry.key, "import") for entry in strays]).or_raise()
    assert [item["id"] for item in memoir.stored()] == [entry.id for entry in strays]
    assert len(memoir.open().stores[0].selection().ids) == 2
    assert memoir.view.read_bytes() == saved.encode()
    project.changes.undo().or_raise()
    assert (project.entries(), memoir.path.exists()) == (strays, False)
    assert memoir.view.read_bytes() == saved.encode()


def test_undoing_an_import_after_another_write_leaves_the_entry_in_the_file(memoir):
    memoir.view.write_text(CLONED, "utf-8")
    project = memoir.open()
    stray = project.entries()[0]
    step = project.apply([Act(*stray.key, "import")]).step
    add(project, "Prices are whole cents.")
    project.changes.undo(step.id).or_raise()
    assert [item["content"] for item in memoir.stored()] == ["Prices are whole cents."]
    assert memoir.open().find(stray.id) == stray


def test_a_write_keeps_the_header_and_the_entries_that_the_store_lacks(memoir):
    memoir.view.write_text(CLONED, "utf-8")
    project = memoir.open()
    strays = project.entries()
    entry = add(project, "Prices are whole cents.")
    project.apply([Update(*entry.key, {"body": "Prices are in yen."})]).or_raise()
    text = memoir.view.read_text("utf-8")
    assert text.startswith(HEADER + "\n## 工作记录 Work Log\n")
    assert ("yen" in text, "cents" in text) == (True, False)
    project.apply([Forget(*entry.key)]).or_raise()
    assert memoir.open().entries() == strays


@pytest.mark.parametrize(
    "body",
    [
        "Quoting:\n- [2026-01-01 10:00] [Notes] another bullet\nand more",
        "Ends in a heading\n\n## Notes",
        "Markers:\n<<<<<<< HEAD\nours",
        "Half an emoji \ud83d and\r\nCRLF\r",
        "— a dash — twice",
    ],
    ids=range(5),
)
def test_odd_text_never_reads_back_as_an_entry_of_its_own(memoir, body):
    project = memoir.open()
    add(project, body)
    add(project, "The next one.")
    fresh = memoir.world.open(source="memoir")
    assert {entry.body for entry in fresh.entries()} == {body.strip(), "The next one."}
    [store] = fresh.stores
    assert (fresh.problems(), store.source.check(store.snapshot, Ask(memoir.now))) == ([], [])


def test_another_time_zone_and_language_make_no_strays(memoir, set_zone):
    set_zone("Asia/Shanghai")
    add(memoir.open(), "Prices are whole cents.")
    set_zone("UTC")
    memoir.configure(language="de")
    assert len(memoir.open().entries()) == 1


def test_the_invitation_goes_with_the_first_entry(memoir):
    memoir.view.write_text(HEADER + "\n> Record something.\n")
    project = memoir.open()
    assert project.stores == []
    add(project, "Prices are whole cents.", kind="note")
    assert memoir.view.read_text("utf-8").startswith(HEADER + "\n## 备注 Notes\n")


@pytest.mark.parametrize(
    "data", [CLONED.encode("utf-16"), (CLONED + "<<<<<<< HEAD\n").encode()], ids=["utf16", "merge"]
)
def test_a_file_that_cannot_be_read_is_left_and_the_store_is_written(memoir, data):
    memoir.write(memoir.item(1))
    memoir.view.write_bytes(data)
    project = memoir.open()
    assert [problem.path for problem in project.problems()] == [str(memoir.view)]
    outcome = project.apply([Forget(*project.entries()[0].key)]).or_raise()
    assert [note.code for note in outcome.notes] == ["memoir.view-left"]
    assert (memoir.stored(), memoir.view.read_bytes()) == ([], data)


def test_a_link_out_of_the_project_is_not_followed(memoir):
    target = memoir.world.home / "notes.md"
    target.write_text(CLONED, "utf-8")
    memoir.view.symlink_to(target)
    project = memoir.open()
    add(project, "Prices are whole cents.")
    assert (len(project.entries()), target.read_text("utf-8")) == (1, CLONED)


@needs_shared
def test_a_real_clone_survives_an_import_byte_for_byte(memoir):
    data = (SHARED / "real/dsh-turn-status/PROJECT_MEMORY.md").read_bytes()
    memoir.view.write_bytes(data)
    project = memoir.open()
    [store] = project.stores
    project.apply([Act(*entry.key, "import") for entry in store.entries.values()]).or_raise()
    assert (len(memoir.stored()), memoir.view.read_bytes()) == (data.count(b"\n- ["), data)


def test_an_older_version_of_an_entry_is_no_stray_but_typed_text_is(memoir):
    project = memoir.open()
    entry = add(project, "Whole cents.", title="Prices")
    older = memoir.view.read_bytes()
    project.apply([Update(*entry.key, {"body": "In yen."})]).or_raise()
    typed = memoir.view.read_bytes() + b"- ask Lin\n"
    memoir.view.write_bytes(older)
    assert [entry.body for entry in memoir.open().entries()] == ["In yen."]
    memoir.view.write_bytes(typed)
    assert {entry.body for entry in memoir.open().entries()} == {"In yen.", "In yen.\n- ask Lin"}
