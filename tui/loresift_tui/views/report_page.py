"""The core's reports as pages."""

from collections.abc import Iterator, Sequence

from loresift.entry import Key
from loresift.project import Project
from loresift.report import Cell, Report, Row
from loresift_tui.i18n import _
from loresift_tui.safe_text import covered, credentials_in, one_line, shown_label
from loresift_tui.text.diff import line_diff
from loresift_tui.text.markdown import plain
from loresift_tui.text.spans import BLANK, Para, fit, para, spread, width_of
from loresift_tui.views.entry_row import mark_span
from loresift_tui.wording import say
from loresift_tui.wording.cells import say_cell


def fact_page(report: Report) -> Iterator[Para]:
    """For a report of names and values."""
    yield para(say(report.title), "strong")
    yield from _facts([(say_cell(row.cells[0]), row.cells[1]) for row in report.rows])
    yield from (para(say(note), "warn") for note in report.notes)


def row_page(project: Project, report: Report, row: Row, keys: Sequence[Key]) -> Iterator[Para]:
    yield from _facts(list(zip(map(say, report.columns), row.cells, strict=False)))
    yield from entry_names(project, keys)
    secrets = credentials_in(filter(None, map(project.get, keys)))
    text = covered(row.text, secrets)
    if row.versus is not None and row.versus != row.text:
        yield from (BLANK, para(_("How today's text differs"), "heading"))
        yield from line_diff(text, covered(row.versus, secrets))
    if text:
        yield from (BLANK, para(_("Text"), "heading"))
        yield from plain(text)


def entry_names(project: Project, keys: Sequence[Key], most: int = 500) -> Iterator[Para]:
    if keys:
        yield BLANK
    for key in keys[:most]:
        if entry := project.get(key):
            label = fit([(shown_label(entry), "")], 120)
            yield Para(label, [mark_span(project.injection(entry))])
        else:
            yield Para([(one_line(key[1]), "faint")], [("  ", "")])
    if len(keys) > most:
        yield para(_("and {count} more").format(count=len(keys) - most), "muted")


def _facts(pairs: Sequence[tuple[str, Cell]]) -> Iterator[Para]:
    width = max((width_of([(name, "")]) for name, _value in pairs), default=0) + 2
    for name, value in pairs:
        yield Para([(say_cell(value), "")], spread([(name, "muted")], (), width))
