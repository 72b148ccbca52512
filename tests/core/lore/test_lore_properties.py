"""Whatever is in a file, reading doesn't crash, and an edit changes only its own field."""

from pathlib import Path

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from loresift.entry import Entry
from loresift.reason import Refusal
from loresift.sources.lines import clean_body
from loresift.sources.lore import entry_file

SAMPLES = [
    path.read_bytes().decode()
    for path in sorted((Path(__file__).parents[2] / "data/lore/entries").glob("*--aaaa*.md"))
]
PIECES = [
    *("---", "\n", "\r\n", "\r", " ", "  ", "\t", ":", ": ", "：", "#", " # ", "- ", "|", ">"),
    *('"', "'", "\\", "[", "]", ",", '", "', "\ufeff", "\u2028", "\x85", "\x00", "a", "长", "🐘"),
    *("title", "tags", "refs", "status", "pinned", "updated", "true", "null", "<<<<<<< "),
]
awkward = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)
lists = st.lists(awkward, max_size=4)
values = st.fixed_dictionaries(
    {
        "title": awkward.map(lambda text: text.strip() or "t"),
        "body": awkward.map(clean_body),
        "tags": lists.map(entry_file.clean_tags),
        "refs": lists.map(entry_file.clean_refs),
        "status": st.sampled_from(["active", "stale"]),
        "pinned": st.booleans(),
        "updated": st.integers(0, 4 * 10**12),
    }
)


@st.composite
def damaged(draw):
    text = draw(st.sampled_from(SAMPLES))
    for _ in range(draw(st.integers(0, 3))):
        starts = [index + 1 for index, sign in enumerate(text) if sign in "\n:"]
        at = draw(st.sampled_from(starts))
        text = text[:at] + draw(awkward) + text[at + draw(st.integers(0, 2)) :]
    return text


def parse(text):
    try:
        return entry_file.parse(text, "path", "store", 0)
    except Refusal:
        return None


@settings(max_examples=100)
@given(values)
def test_what_is_written_reads_back_the_same(fields):
    entry = Entry(store="store", id="012345", path="path", origin="auto", **fields)
    assert parse(entry_file.render(entry)) == entry


@settings(max_examples=100)
@given(damaged(), values)
def test_an_edit_changes_only_its_own_field(text, fields):
    before = parse(text)
    assume(before)
    for name, value in fields.items():
        after = parse(entry_file.edit(text, {name: value}))
        follows = {"body": "title", "status": "superseded_by"}.get(name, name)
        expected = replace(before, **{follows: after.value(follows), name: value})
        if name == "updated":  # an unclear time is now a clear one
            expected = replace(expected, extra=after.extra)
        assert after == expected
