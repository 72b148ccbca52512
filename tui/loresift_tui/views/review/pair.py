"""Two entries side by side, or one above the other, with the words that differ marked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from loresift.entry import Entry
from loresift.project import Project
from loresift.review import text_of
from loresift_tui.labels import store_label
from loresift_tui.text.diff import word_diff
from loresift_tui.text.spans import BLANK, Line, Para, joined, spread, wrap
from loresift_tui.views.entry_page import byline
from loresift_tui.views.entry_row import mark_span

_LEAST_COLUMN = 32
_GUTTER = (" │ ", "faint")
_LONGEST = 20_000


def pair(
    project: Project, entries: tuple[Entry, Entry], captions: tuple[str, str], width: int
) -> Iterator[Para]:
    texts = word_diff(*(_opening(text_of(entry)) for entry in entries))
    apart = entries[0].store != entries[1].store
    left, right = (
        _side(project, entry, caption, text, apart)
        for entry, caption, text in zip(entries, captions, texts, strict=True)
    )
    column = (width - len(_GUTTER[0])) // 2
    if column < _LEAST_COLUMN:
        yield from (*left, BLANK, *right)
        return
    for parts in zip(left, right, strict=True):
        for this, that in zip_longest(*(wrap(part, column) for part in parts), fillvalue=()):
            yield Para([*spread(this, (), column), _GUTTER, *that])


def _side(project: Project, entry: Entry, caption: str, text: Line, apart: bool) -> Sequence[Para]:
    store = [(store_label(project, project.store(entry.store)), "muted")] * apart
    heading = chain([mark_span(project.injection(entry))], joined([[(caption, "heading")], store]))
    return Para(list(heading)), Para(text), Para(byline(entry, project.env.clock()))


def _opening(text: str) -> str:
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
