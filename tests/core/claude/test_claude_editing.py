import pytest
import yaml

from loresift.change import Add, Redact, Update
from loresift.entry import Draft
from support import add, codes

ABC = "# Index\n\n- [A](a.md) — x\n- [B](b.md) — y\n- [C](c.md) — z\n"
NOTES = "# Index\n\n- [A](a.md) — x\n\n## One\n\nfirst\nsecond\n\n## Two\n\nthird\n"


@pytest.mark.parametrize(
    "title", ["Plain", "no", "a: b #19", "012345", '"q" [x]', "不要改", "CLAUDE"]
)
def test_a_new_topic_is_valid_yaml_and_gets_a_line(memory, title):
    entry = add(memory.open().project, "Body", title=title, kind="feedback")
    front = yaml.safe_load(memory.read(f"{entry.id}.md").split("---\n")[1])
    assert (front["description"], front["metadata"]["type"]) == (title, "feedback")
    assert (entry.title, entry.extra["hook"]) == (title, title)
    assert memory.marks() == {entry.id: "partial"}
    assert entry.id != "claude"
    memory.undo()
    assert not memory.path.exists()


@pytest.mark.parametrize("id", ["../out", "/abs", "MEMORY", "A", ".hidden", "a/../../b"])
def test_an_imported_id_never_leaves_the_store_or_takes_a_file(memory, id):
    before = memory.fill(ABC, "a b c").files()
    entry = add(memory.project, "Something new", id=id)
    assert memory.files().keys() - before.keys() == {f"{entry.id}.md"}
    assert entry.id.casefold() not in ("a", "memory")


def test_a_line_added_past_the_cut_says_so(memory):
    memory.fill("fact\n" * 200)
    outcome = memory.project.apply([Add(memory.store.key, Draft(body="New"))])
    assert [note.code for note in outcome.notes] == ["claude.added-past-cut"]


def test_an_edit_changes_only_its_own_lines(memory):
    text = "---\r\ndescription: a: b\r\nmetadata: \r\n  type: user\r\n  odd: 1\r\n---\r\nBody"
    memory.write("a.md", text)
    memory.fill("- [A](a.md) - x\r\nend")
    memory.update("a", kind="project", hook="y").or_raise()
    assert memory.read("a.md") == text.replace("user", "project")
    assert memory.read() == "- [A](a.md) - y\r\nend"


def test_modified_is_stamped_only_where_the_file_has_it(memory):
    memory.write("m.md", "---\nmetadata:\n  modified: 2020-01-01T00:00:00.000Z\n---\nx\n")
    memory.fill("", "a")
    for id in "am":
        memory.update(id, body="New").or_raise()
    assert "modified" not in memory.read("a.md")
    assert "  modified: " in memory.read("m.md") and "2020" not in memory.read("m.md")


@pytest.mark.parametrize(
    ("line", "id", "left"),
    [
        ("- [A](a.md) / [B](b.md) / [C](c.md)", "a", "- [B](b.md) / [C](c.md)"),
        ("- [A](a.md) / [B](b.md) / [C](c.md)", "b", "- [A](a.md) / [C](c.md)"),
        ("- [A](a.md), [B](b.md) — both", "b", "- [A](a.md) — both"),
        ("- [A](a.md) — x; [B](b.md) — y", "a", "- [B](b.md) — y"),
        ("- [A](a.md) — x; [B](b.md) — y", "b", "- [A](a.md) — x"),
        ("See [the guide](a.md) first.", "a", "See the guide first."),
        ("- [A](a.md) — x\n  goes on\n- [B](b.md)\n- [Again](a.md)", "a", "- [B](b.md)"),
    ],
)
def test_forget_takes_only_its_own_link(memory, line, id, left):
    before = memory.fill(line + "\n", "a b c").files()
    memory.forget(id).or_raise()
    assert memory.read() == left + "\n"
    assert f"{id}.md" not in memory.files()
    memory.undo().or_raise()
    assert memory.files() == before


def test_a_shared_hook_is_left_to_the_others(memory):
    memory.fill("- [A](a.md) / [B](b.md) — both\n", "a b").update("b", hook="own").or_raise()
    assert memory.read() == "- [A](a.md) — both\n- [b](b.md) — own\n"


def test_pin_retire_and_restore_move_only_the_line(memory):
    memory.fill(ABC, "a b c").update("c", pinned=True).or_raise()
    assert memory.read() == "# Index\n\n- [C](c.md) — z\n- [A](a.md) — x\n- [B](b.md) — y\n"
    assert memory.act("c", "pin").step is None
    (retired,) = memory.update("a", status="stale").entries
    assert (retired.status, "a.md" in memory.read()) == ("unlisted", False)
    assert "restore" in memory.store.verbs(retired)
    memory.act("a", "restore").or_raise()
    assert memory.read().endswith("- [B](b.md) — y\n- [a](a.md) — About a\n")


def test_a_name_in_a_sentence_is_not_edited_away(memory):
    memory.fill("Read `a.md` first.\n", "a")
    assert codes(memory.act("a", "retire")) == ["claude.still-named"]


def test_a_note_is_edited_in_place(memory):
    id = memory.fill(NOTES, "a").note("One").id
    assert memory.update(id, body="first\nchanged").entries[0].id == id
    (renamed,) = memory.update(id, title="Uno").entries
    assert memory.read() == NOTES.replace("second", "changed").replace("One", "Uno")
    assert renamed == memory.note("Uno")
    memory.undo().or_raise()
    memory.undo().or_raise()
    assert memory.read() == NOTES


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("x\n## Split", "claude.note-with-heading"),
        ("```\nx", "claude.note-open-block"),
        ("- [A](a.md)", "claude.note-without-text"),
    ],
)
def test_a_body_that_would_not_read_back_is_refused(memory, body, code):
    assert codes(memory.fill(NOTES, "a").update(memory.note("One").id, body=body)) == [code]
    assert memory.read() == NOTES


def test_a_note_moves_whole_and_takes_in_no_other_text(memory):
    memory.fill("# Index\n\nIntro.\n\n## One\nfirst\n\n## Two\n```\n# x\n```\n")
    before = {entry.id: entry.body for entry in memory.project.entries()}
    memory.act(memory.note("Two").id, "pin").or_raise()
    assert memory.read().startswith("# Index\n\nIntro.\n\n## Two\n```\n# x\n```\n\n## One\n")
    assert {entry.id: entry.body for entry in memory.project.entries()} == before


def test_forgetting_a_note_keeps_the_lines_of_topics_in_it(memory):
    memory.fill("# Index\n## Mixed\nprose\n- [A](a.md) — x\nmore\n", "a")
    memory.forget(memory.note("Mixed").id).or_raise()
    assert memory.read() == "# Index\n## Mixed\n- [A](a.md) — x\n"


def test_extract_leaves_one_line_and_retire_none(memory):
    before = memory.fill(NOTES, "a").files()
    (topic,) = memory.act(memory.note("One").id, "extract").entries
    assert (topic.id, topic.title, topic.body) == ("one", "One", "first\nsecond")
    assert memory.read() == NOTES.replace("## One\n\nfirst\nsecond", "- [One](one.md) — first")
    (kept,) = memory.act(memory.note("Two").id, "retire").entries
    assert (kept.status, kept.body, "Two" in memory.read()) == ("unlisted", "third", False)
    memory.undo().or_raise()
    memory.undo().or_raise()
    assert memory.files() == before


@pytest.mark.parametrize(("size", "mark"), [(3, "full"), (300, "partial")])
def test_promote_brings_a_note_in_whatever_its_size(memory, size, mark):
    lines = "".join(f"- [T](t{n}.md) — x\n" for n in range(210))
    memory.fill(f"# Index\n\n{lines}\n## Late\n" + "rule\n" * size)
    (entry,) = memory.act(memory.note("Late").id, "promote").entries
    assert memory.project.injection(entry) == mark


@pytest.mark.parametrize(
    "change",
    [
        lambda memory: memory.forget("a", "b", memory.note("One").id),
        lambda memory: memory.act("c", "pin"),
        lambda memory: memory.act("b", "retire"),
        lambda memory: memory.update("b", hook="other", title="Other"),
        lambda memory: memory.update(memory.note("One").id, title="Uno", body="second\nnew"),
        lambda memory: memory.act(memory.note("Two").id, "pin"),
        lambda memory: memory.act(memory.note("One").id, "extract"),
        lambda memory: memory.project.apply([Add(memory.store.key, Draft(body="New"))]),
    ],
)
def test_undo_and_redo_keep_what_an_agent_wrote_meanwhile(memory, change):
    index = ABC + "\n## One\n\nfirst\nsecond\n\n## Two\n\nthird\n\n## Last\nend\n"
    before = memory.fill(index, "a b c").files()
    change(memory).or_raise()
    changed = memory.files()
    memory.write("MEMORY.md", "<!-- theirs -->\n" + memory.read())
    memory.undo().or_raise()
    assert memory.files() == {**before, "MEMORY.md": b"<!-- theirs -->\n" + before["MEMORY.md"]}
    memory.write("MEMORY.md", memory.read().removeprefix("<!-- theirs -->\n"))
    memory.project.changes.redo().or_raise()
    assert memory.files() == changed


def test_undo_tells_apart_places_with_like_neighbours(memory):
    index = "## One\nsame\nalso\n## Two\nsame\ndropped\nalso\n## End\nx\ny\nz\n"
    memory.fill(index).update(memory.note("Two").id, body="same\nalso").or_raise()
    memory.write("MEMORY.md", memory.read() + "theirs\n")
    memory.undo().or_raise()
    assert memory.read() == index + "theirs\n"


def test_undo_merges_fields_and_refuses_where_the_same_one_moved_on(memory):
    memory.fill(ABC, "a b c").update("a", title="Ours").or_raise()
    memory.write("a.md", memory.read("a.md") + "Theirs.\n")
    (entry,) = memory.undo().entries
    assert (entry.title, entry.body.endswith("Theirs.")) == ("About a", True)
    memory.update("b", hook="ours", body="Ours").or_raise()
    memory.write("MEMORY.md", memory.read().replace("ours", "theirs"))
    before = memory.files()
    assert codes(memory.undo()) == ["claude.line-moved-on"]
    assert memory.files() == before


def test_undo_neither_doubles_a_line_nor_deletes_a_changed_topic(memory):
    memory.fill(ABC, "a b c").forget("a").or_raise()
    memory.write("MEMORY.md", memory.read() + "- [Back](a.md)\n")
    memory.undo().or_raise()
    assert memory.read().count("a.md") == 1
    entry = add(memory.project, "New")
    memory.write(f"{entry.id}.md", "Theirs")
    assert codes(memory.undo()) == ["undo.changed-since"]


def test_a_file_is_written_before_its_line_and_removed_after_it(memory):
    editor = memory.fill(ABC, "a b c").store.source.edit(memory.store.snapshot, 0)
    editor.remove(editor.get("a"))
    editor.add(Draft("New", "x", kind="user"))
    assert [write.path.name for write in editor.writes()] == ["new.md", "MEMORY.md", "a.md"]


def test_a_preview_matches_what_is_then_done(memory):
    memory.fill("fact\n" * 200 + "\n- [A](a.md)\n", "a")
    changes = [Update(memory.store.key, "a", {"pinned": True})]
    tried, done = memory.project.changes.what_if(changes), memory.project.apply(changes)
    moves = [{(move.entry.id, move.after) for move in each.moves} for each in (tried, done)]
    assert moves[0] == moves[1] >= {("a", "partial")}


def test_redaction_reaches_topics_names_notes_and_damaged_files(memory):
    secret = "Swordfish2031x"
    memory.write("broken.md", f"---\n{secret}\n")
    memory.fill(f"<!-- {secret} -->\n## Keys\nuse {secret}\n")
    add(memory.project, f"It is {secret}.", title="Password", id=f"password-{secret.lower()}")
    memory.project.apply([Redact(memory.store.key, (secret,))]).or_raise()
    assert secret.lower() not in repr(memory.files()).lower()
    assert memory.marks()["password-redacted"] == "partial"


def test_a_new_topic_is_not_named_after_a_password(memory):
    memory.fill("")
    entry = add(memory.project, "The staging admin password is Tick3t!Booth-71")
    assert entry.id == "the-staging-admin-password-is"


def test_redaction_renames_a_topic_that_has_part_of_the_value_in_its_name(memory):
    memory.fill("- [A](admin_tick3t.md) — x\n- [B](booth.md) — y\n", "admin_tick3t booth")
    memory.project.apply([Redact(memory.store.key, ("Tick3t!Booth-71",))]).or_raise()
    assert memory.marks() == {"admin_redacted": "partial", "booth": "partial"}


UNDERLINED = "Index\n=====\n\n- [A](a.md) — x\n\nBuild\n-----\nUse make.\n\nTest\n----\nSo.\n---\n"


def test_underlined_headings_split_notes_and_stay_underlined(memory):
    memory.fill(UNDERLINED, "a b")
    assert (memory.note("Build").body, memory.note("Test").body) == ("Use make.", "So.")
    memory.update(memory.note("Build").id, title="Compile").or_raise()
    memory.act("b", "pin").or_raise()
    pinned = UNDERLINED.replace("- [A]", "- [b](b.md) — About b\n- [A]")
    assert memory.read() == pinned.replace("Build", "Compile")
    memory.forget(memory.note("Compile").id).or_raise()
    assert memory.read() == pinned.replace("Build\n-----\nUse make.\n\n", "")
    for _ in range(3):
        memory.undo().or_raise()
    assert memory.read() == UNDERLINED


@pytest.mark.parametrize("ornament", ["📌 ", "⚠️ **", "[x] "])
def test_a_line_with_a_sign_before_its_link_is_still_the_topics(memory, ornament):
    memory.fill(f"- {ornament}[A](a.md) — x\n- [B](b.md) — y\n", "a b")
    assert {e.id: e.extra["hook"] for e in memory.project.entries()} == {"a": "x", "b": "y"}
    memory.forget("a").or_raise()
    assert memory.read() == "- [B](b.md) — y\n"
