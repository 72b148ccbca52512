"""Activity: agent sessions, extraction, snapshots and counts, as the core reports them."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from loresift.entry import Key
from loresift.project import Project
from loresift.report import Report, Row
from loresift.stores.store import Store
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key
from loresift_tui.labels import store_label
from loresift_tui.session import flow
from loresift_tui.text.spans import Line, fit, para, spread, width_of
from loresift_tui.views.base import ListView, entitle
from loresift_tui.views.report_page import row_page
from loresift_tui.widgets.row_list import RowList
from loresift_tui.wording import say
from loresift_tui.wording.cells import say_cell
lazy from loresift.agent.activity import reports

_WIDEST_CELL = 30


class Table(NamedTuple):
    title: str
    store: Store | None
    report: Report
    widths: Sequence[int]


class Place(NamedTuple):
    table: Table
    number: int
    """Of the report's row. -2 is its title, and -1 its columns' names."""

    @property
    def row(self) -> Row | None:
        return self.table.report.rows[self.number] if self.number >= 0 else None


class Activity(ListView[Place]):
    BINDINGS = [key("g", "go", N_("Go to its entries"), id="activity.go", hint=N_("go to entries"))]

    def __init__(self) -> None:
        super().__init__(RowList(_paint, _identify), classes="stacked")

    @flow(latest=True)
    async def update(self) -> None:
        project, stores = self.project, self.session.stores_in_sight()
        tables = await self.session.run("read", lambda: list(_tables(project, stores)))
        rows = [
            Place(table, number)
            for table in tables
            for number in range(-2, len(table.report.rows) or -1)
        ]
        first = next((at for at, place in enumerate(rows[:4]) if place.row), 0)
        self.list.show(rows, cursor=None if self.list.rows else first)
        entitle(self.list, _("Activity"))
        self.read_current(keep_scroll=True)

    def read_current(self, *, keep_scroll: bool = False) -> None:
        self.refresh_bindings()
        if (place := self.list.current) is None:
            return self.page.show(())
        report = place.table.report
        self.session.look_at(place.table.store or self.session.store)
        entitle(self.page, place.table.title)
        if row := place.row:
            text = row_page(self.project, report, row, self._keys())
            return self.page.show(text, keep_scroll=keep_scroll)
        notes = [para(say(note)) for note in report.notes]
        advice = _("Go down to a row to read it.") if report.rows else _("Nothing yet.")
        return self.page.show(notes or [para(advice, "muted")])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self._keys()) if action == "go" else super().check_action(action, parameters)

    def action_go(self) -> None:
        self.post_message(self.Reveal(self._keys()))

    def _keys(self) -> list[Key]:
        if not ((place := self.list.current) and place.row):
            return []
        stores = [place.table.store] if place.table.store else self.project.stores
        return [(s.key, id) for id in place.row.ids for s in stores if id in s.entries]


def _tables(project: Project, stores: Sequence[Store]) -> Iterator[Table]:
    yield from (_table(say(report.title), None, report) for report in reports(project))
    for store in stores:
        for report in store.source.reports(store.snapshot, store.ask()):
            yield _table(f"{store_label(project, store)} · {say(report.title)}", store, report)


def _table(title: str, store: Store | None, report: Report) -> Table:
    columns = zip(report.columns, *(row.cells for row in report.rows[:200]), strict=False)
    widths = [max(width_of([(say_cell(cell), "")]) for cell in column) for column in columns]
    return Table(title, store, report, [min(width, _WIDEST_CELL) + 2 for width in widths])


def _identify(place: Place) -> Hashable:
    return place.table.title, place.number


def _paint(place: Place, width: int) -> Line:
    table, row = place.table, place.row
    if place.number == -2:
        return fit([(table.title, "heading"), (f" {len(table.report.rows):,}", "faint")], width)
    texts = [
        (say_cell(c), "" if row else "faint") for c in (row.cells if row else table.report.columns)
    ]
    padded = (
        spread([text], [(" ", "")], size)
        for text, size in zip(texts[:-1], table.widths, strict=False)
    )
    return fit([(" ", ""), *(span for cell in padded for span in cell), *texts[-1:]], width)
