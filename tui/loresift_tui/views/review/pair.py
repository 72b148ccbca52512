"""Two entries side by side, or one above the other, with the words that differ marked."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from loresift.entry import Entry
from loresift.project import Project
from loresift.review import masked, text_of
from loresift_tui.labels import store_label
from loresift_tui.text.diff import word_diff
from loresift_tui.text.spans import BLANK, Line, Para, joined, spread, wrap
from loresift_tui.views.entry_page import byline
from loresift_tui.views.entry_row import mark_span

_LEAST_COLUMN = 32
_GUTTER = (" │ ", "faint")
_LEAST_SHARED = 0.3
_LONGEST = 20_000


def pair(
    project: Project, entries: tuple[Entry, Entry], captions: tuple[str, str], width: int
) -> Iterator[Para]:
    texts = _differences(*(_opening(text_of(masked(entry))) for entry in entries))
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
    heading = Para(joined([[(caption, "heading")], store]), [mark_span(project.injection(entry))])
    return heading, Para(text), Para(byline(entry, project.env.clock()))


def _differences(this: str, that: str) -> list[Line]:
    """Where nearly every word differs, marks would only hinder reading: figures alone get one."""
    sides = word_diff(this, that)
    shared = sum(len(text.strip()) for text, ink in sides[0] if not ink)
    if shared >= _LEAST_SHARED * min(len(this), len(that)):
        return list(sides)
    return [
        [(text, ink if any(map(str.isdigit, text)) else "") for text, ink in side] for side in sides
    ]


def _opening(text: str) -> str:
    return text if len(text) <= _LONGEST else text[:_LONGEST] + "…"
