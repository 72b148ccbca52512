import os
import unicodedata

import pytest

from loresift.selection import Ask
from support import codes


@pytest.mark.parametrize(
    ("text", "title", "kind"),
    [
        ("---\ndescription: Fix: see Issue #19\ntype: user\n---\nx", "Fix: see Issue #19", "user"),
        ('---\ndescription: "A \\"b\\""\nmetadata: \n  type: user\n---\nx', 'A "b"', "user"),
        ("---\nname:a\ndescription:no\ntype:task\n---\nx", "no", "task"),
        ("\ufeff---\r\ndescription: >\r\n  one\r\n  two\r\n---\r\nx", "one two", ""),
        ('---\nname: ""\nmetadata:\n  type: project\n---\n# Heading\nx', "Heading", "project"),
        ("# No front matter\n\nx", "No front matter", ""),
    ],
)
def test_a_topic_reads_as_its_writer_meant(memory, text, title, kind):
    memory.write("deep/a.md", text)
    (entry,) = memory.open().project.entries()
    assert (entry.id, entry.title, entry.kind, entry.origin) == ("deep/a", title, kind, "unknown")


@pytest.mark.parametrize(
    ("line", "hook"),
    [
        ("- [A](a.md) — the hook", "the hook"),
        ("* [A [x]](./a.md#top) - the hook", "the hook"),
        ('1. **[A](<a.md> "title")**: the hook', "the hook"),
        ("- `a.md` — the hook", "the hook"),
        ("- [[a]] — the hook", "the hook"),
        ("- Deploys: [A](a.md) — the hook", "the hook"),
        ("- [甲](a.md)——钩子", "钩子"),
        ("| File | Use |\n|---|---|\n| [A](a.md) | the hook |", "the hook"),
        ("- [A](a.md)", ""),
    ],
)
def test_every_shape_of_line_is_the_topics_own(memory, line, hook):
    (entry,) = memory.fill(f"\ufeff# Index\r\n\r\n{line}", "a").project.entries()
    assert entry.extra["hook"] == hook
    explanation = memory.project.explain(entry)
    assert explanation.reason.code == "claude.line-loaded"
    assert explanation.sees == line.rpartition("\n")[2]


def test_a_link_finds_its_file_however_the_name_is_encoded(memory):
    decomposed = unicodedata.normalize("NFD", "café")
    memory.write("two words.md", "x")
    memory.fill("- [a](café.md)\n- [b](two%20words.md)\n", decomposed)
    assert set(memory.marks()) == {decomposed, "two words"}


def test_comments_and_code_hold_no_links_or_headings(memory):
    index = "<!-- - [A](a.md) -->\n## Shell\n```sh\n# not a heading\n- [B](b.md)\n<!-- c -->\n```\n"
    memory.fill(index, "a b")
    note = memory.note("Shell")
    assert "# not a heading" in note.body
    assert memory.marks() == {note.id: "full"}
    assert memory.store.selection().text == index.partition("\n")[2].strip()


def test_loaded_cut_mentioned_and_missing_have_their_own_reasons(memory):
    filler = "".join(f"fact {n}\n" for n in range(198))
    index = f"- [A](a.md) — x\n## Facts 见m.md\n{filler}more\n- [B](b.md) — y\n## Late\nlost\n"
    project = memory.fill(index, "a b c m").project
    found = {
        e.title: (project.injection(e), project.explain(e).reason.code) for e in project.entries()
    }
    assert found == {
        "About a": ("partial", "claude.line-loaded"),
        "About m": ("partial", "claude.mentioned"),
        "About b": ("none", "claude.line-cut"),
        "About c": ("none", "claude.no-line"),
        "Facts 见m.md": ("partial", "claude.note-split"),
        "Late": ("none", "claude.note-cut"),
    }
    assert memory.store.selection().beyond == "more\n- [B](b.md) — y\n## Late\nlost"


@pytest.mark.parametrize(
    ("index", "loaded", "cause"),
    [
        ("---\na: b\n---\n<!--\nx\n-->\n" + "x\n" * 200 + "\n\n", 399, None),
        ("x\n" * 201, 399, "201 lines (limit: 200)"),
        ("中" * 25_000, 25_000, None),
        ("😀" * 12_501, 12_500, "24.4KB (limit: 24.4KB) — index entries are too long"),
        ("x" * 25_000 + "\ny", 25_000, "24.4KB (limit: 24.4KB) — index entries are too long"),
        (("x" * 149 + "\n") * 300, 166 * 150 - 1, "300 lines and 43.9KB"),
    ],
    ids=["200 lines", "201 lines", "25,000 units", "emoji", "at a newline", "both"],
)
def test_the_cut_falls_where_claude_code_makes_it(memory, index, loaded, cause):
    text, _, warning = memory.fill(index).store.selection().text.partition("\n\n> WARNING: ")
    assert len(text) == loaded
    assert warning == (f"MEMORY.md is {cause}. Only part of it was loaded." if cause else "")


def test_another_budget_can_be_tried(memory):
    selection = memory.fill("- [A](a.md)\n- [B](b.md)\n", "a b").store.select(Ask(0, budget=1))
    assert (selection.ids, selection.used, selection.unit) == (("a",), 1, "lines")


def test_notes_have_unique_ids_that_outlive_other_edits(memory):
    before = [e.id for e in memory.fill("## A\nx\n## A\nx\n## A\ny\n## B\nz\n").project.entries()]
    after = [e.id for e in memory.fill("## B\nz\n## A\nx\n## A\nx\n## A\ny\n").project.entries()]
    assert len(set(before)) == 4
    assert after == [before[3], *before[:3]]


def test_only_a_topic_that_no_index_names_is_unlisted(memory):
    memory.write("old/index.md", "- [A](a.md)\n- [B](b.md)\n- [C](../c.md)\n")
    project = memory.fill("", "old/a old/b c d").project
    assert [e.id for e in project.entries() if e.status == "unlisted"] == ["d"]
    assert project.explain(project.find("c")).reason.code == "claude.listed-elsewhere"


def test_bad_files_are_named_and_hide_nothing_else(memory):
    memory.write("open.md", "---\nname: x\n")
    memory.write("wide.md", "x".encode("utf-16"))
    memory.write("empty.md", "")
    project = memory.fill("- [A](a.md)\n", "a").project
    assert [e.id for e in project.entries()] == ["a"]
    found = [problem.reason.code for problem in project.problems()]
    assert found == ["file.empty", "front-matter.unclosed", "file.not-utf8"]


@pytest.mark.parametrize(
    ("index", "code"),
    [("- [A](a.md)".encode("utf-16"), "file.not-utf8"), ("\n" * 250_001, "claude.index-too-long")],
    ids=["utf-16", "too long"],
)
def test_an_unreadable_index_is_never_written(memory, index, code):
    before = memory.fill(index, "a").files()["MEMORY.md"]
    assert not memory.store.selection().exact
    assert codes(memory.forget("a")) == codes(memory.act("a", "pin")) == [code]
    assert memory.update("a", body="New").entries[0].body == "New"
    assert memory.files()["MEMORY.md"] == before


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs FIFOs")
def test_a_fifo_does_not_block(memory):
    memory.write("a.md", "x")
    os.mkfifo(memory.path / "MEMORY.md")
    assert [p.reason.code for p in memory.open().project.problems()] == ["file.not-regular"]


def test_a_load_keeps_what_has_not_changed_and_the_cache_agrees(memory):
    first = memory.fill("- [A](a.md) — x\n- [B](b.md) — y\n", "a b").store.snapshot
    assert not memory.project.refresh()
    memory.write("MEMORY.md", "- [A](a.md) — x\n- [B](b.md) — z\n")
    assert memory.project.refresh()
    assert memory.store.entries["a"] is first.entries["a"]
    assert memory.store.entries["b"].extra["hook"] == "z"
    source = memory.store.source
    assert (
        type(source)(source.env, source.user, source.site).recall().entries == memory.store.entries
    )


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("rule.MD", "Prices are cents.\n", "file.wrong-extension"),
        ("rule.md.txt", "Prices are cents.\n", "file.wrong-extension"),
        ("rule.md", "---\rname: rule\r---\rPrices are cents.\r", "file.cr-line-ends"),
    ],
)
def test_a_topic_that_was_saved_oddly_is_named_and_hides_no_other(memory, name, text, code):
    memory.write(name, text)
    memory.fill("- [A](a.md) — x\n", "a")
    assert [problem.reason.code for problem in memory.project.problems()] == [code]
    assert list(memory.store.entries) == ["a"]


def test_all_projects_include_the_folder_that_was_opened(world):
    world.write("copy/MEMORY.md", "## Prices\nThey are cents.\n")
    entries = world.open(world.root / "copy", all_projects=True).entries()
    assert [entry.title for entry in entries] == ["Prices"]


def test_an_index_may_be_larger_than_a_topic(memory):
    memory.fill("- [A](a.md) — x\n" + f"<!-- {'x' * 1000} -->\n" * 9000, "a")
    assert memory.project.problems() == [] and memory.marks() == {"a": "partial"}
