import contextlib
import shutil

import yaml
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from loresift.change import Act, Forget, Update
from loresift.reason import Refusal
from loresift.selection import Ask
from loresift.sources import front_matter
from loresift.sources.claude import sheet, topic_file, yaml_faults
from loresift.stores.planning import Plan

reuses_store = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])

PIECES = [*"\n\n\n\r #:'\"[]()|>-`\\\ufeff中😀", "---\n", "description", "metadata:\n  ", "type: "]
PIECES += ["a.md", "- [A](a.md)", "[[b]]", "<!--", "-->", "```", "## ", " — ", "%00", "&x *x"]
soup = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)
one_line = soup.map(lambda text: text.replace("\n", " ").strip()).filter(bool)

LINES = ["", "", "# Title", "## One", "## Two", "### Three", "prose", "more prose", "---"]
LINES += ["- [A](a.md) — x", "- [B](b.md)", "  wrapped", "- [A](a.md) / [C](c.md)", "<!-- c -->"]
LINES += ["See [it](b.md).", "```\n# code\n```", "| [C](c.md) | y |"]
indexes = st.builds(
    lambda lines, end, last: ("\n".join(lines) + last).replace("\n", end),
    st.lists(st.sampled_from(LINES), max_size=14),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\n"]),
)
OPERATIONS = [
    Forget,
    *(lambda *key, verb=verb: Act(*key, verb) for verb in ("pin", "retire", "restore", "extract")),
    lambda *key: Update(*key, {"title": "Two"}),
    lambda *key: Update(*key, {"body": "more prose\n\nnew"}),
    lambda *key: Update(*key, {"hook": "new"}),
]
steps = st.lists(st.tuples(st.integers(0, 9), st.sampled_from(OPERATIONS)), min_size=1, max_size=4)


@settings(max_examples=300)
@given(soup)
def test_the_front_matter_reader_reads_or_refuses(text):
    text = f"---\n{text}\n---\n"
    with contextlib.suppress(Refusal):
        entry = topic_file.parse(text, "a.md", "store", "a", 0)
        assert entry.title
        assert str(front_matter.Document(text)) == text
        assert yaml_faults.fault(text) in (None, "cut", "rejected")


@settings(max_examples=300)
@given(soup.filter(bool))
def test_a_written_value_reads_back_here_and_in_yaml(value):
    block = f"description: {front_matter.scalar(value)}\n"
    assert front_matter.read(f"---\n{block}---\n", "")[0] == {"description": value}
    assert yaml.safe_load(block) == {"description": value}


@reuses_store
@given(soup)
def test_any_index_loads_selects_and_is_checked(memory, text):
    selection = memory.fill(text, "a b").store.select(Ask(0, budget=3))
    assert all(selection.explain(entry).cost >= 0 for entry in memory.project.entries())
    assert selection.used <= 3
    memory.findings()


@reuses_store
@given(indexes, st.sampled_from(["title", "hook", "name", "body"]), one_line, st.integers(0, 2))
def test_an_edit_changes_only_its_own_field(memory, index, field, value, form):
    forms = [
        "Bare text",
        "---\nname:t\ndescription:x #1\n---\nx",
        "---\r\nmetadata: \r\n  type: x\r\n---",
    ]
    memory.write("t.md", forms[form])
    store = memory.fill(f"{index}\n\n- [T](t.md) — old\n", "a b c").store
    editor = store.source.edit(store.snapshot, 0)
    with contextlib.suppress(Refusal):
        editor.update(store.entries["t"], {field: value})
        after = editor.snapshot().entries
        assert after.keys() == store.entries.keys()
        for id, entry in store.entries.items():
            for name in ("title", "hook", "name", "body", "kind"):
                made_up = id == "t" and name == "title" and field in ("name", "body") and form != 1
                wanted = value if (id, name) == ("t", field) else entry.value(name)
                assert made_up or after[id].value(name) == wanted


@settings(reuses_store, max_examples=150)
@given(indexes, steps)
@example("- [A](a.md) / [C](c.md)", [(0, OPERATIONS[1]), (1, OPERATIONS[1]), (0, OPERATIONS[1])])
@example("prose\n## Two\nmore", [(1, Forget), (0, OPERATIONS[5])])
def test_a_batch_loses_no_other_entry_and_is_undone_exactly(memory, index, steps):
    shutil.rmtree(memory.path, ignore_errors=True)
    before = memory.fill(index, "a b c").files()
    entries = memory.project.entries()
    changes = [make(*entries[number % len(entries)].key) for number, make in steps]
    outcome = memory.project.apply(changes)
    spared = [e for e in entries if e.id not in {change.id for change in changes}]
    bodies = [entry.body for entry in memory.project.entries()]
    assert all(entry.body in bodies for entry in spared if "[it]" not in entry.body)
    if outcome.step:
        memory.undo().or_raise()
    assert memory.files() == before


@reuses_store
@given(indexes, steps)
@example("## One\n- [B](b.md)\nSee [it](b.md).", [(1, OPERATIONS[1]), (0, Forget)])
def test_undo_finds_its_places_after_an_agent_has_written(memory, index, steps):
    shutil.rmtree(memory.path, ignore_errors=True)
    before = memory.fill("<!-- ours -->\n" + "<!-- -->\n" * 4 + f"{index}\n", "a b c").files()
    entries = memory.project.entries()
    changes = {entries[number % len(entries)].key: make for number, make in steps}
    if memory.project.apply([make(*key) for key, make in changes.items()]).step:
        memory.write("MEMORY.md", memory.read().replace("ours", "theirs"))
        memory.undo().or_raise()
        before["MEMORY.md"] = before["MEMORY.md"].replace(b"ours", b"theirs")
    assert memory.files() == before


def test_a_batch_does_not_read_the_index_again_for_each_entry(memory, monkeypatch):
    lines = "".join(f"- [T](t{n}.md) — x\n" for n in range(300))
    notes = "".join(f"\n## Note {n}\n\ntext {n}\n" for n in range(300))
    store = memory.fill(f"# Index\n{lines}{notes}", " ".join(f"t{n}" for n in range(300))).store
    walked, after = [], sheet.Sheet.after
    monkeypatch.setattr(
        sheet.Sheet, "after", lambda *args: (walked.append(row) or row for row in after(*args))
    )
    plan = Plan(store, [Forget(*entry.key) for entry in store.ranked()], 0, memory.project.actor)
    assert len(plan.deltas) == 600
    assert len(walked) < 20 * 600
