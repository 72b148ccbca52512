"""The list that a bulk accept shows first."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from textual.app import ComposeResult

from loresift.reason import Reason
from loresift.review import Bulk, Finding, masked
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key
from loresift_tui.safe_text import shown_label, shown_line
from loresift_tui.screens.dialogs import Dialog
from loresift_tui.text.spans import Line, Para, para, spread
from loresift_tui.views.base import entitle
from loresift_tui.widgets.page import Page
from loresift_tui.widgets.row_list import RowList
from loresift_tui.wording import name_of, say

_FEW = 9


class _Row(NamedTuple):
    finding: Finding
    held: Reason | None = None


class BulkList(Dialog[list[Finding]]):
    """Gives the findings that are ticked."""

    BINDINGS = [
        key("enter", "accept", N_("Accept those ticked"), id="bulk.accept", hint=N_("accept")),
        key("space", "tick", N_("Tick or untick"), id="bulk.tick", hint=N_("tick")),
        key("asterisk,ctrl+a", "tick_all", N_("Tick all or none"), id="bulk.all", hint=N_("all")),
    ]

    def __init__(self, heading: str, bulk: Bulk, action: Callable[[Finding], str]) -> None:
        """`action` is what accepting does to a finding."""
        is_few = len(bulk.held) + len(bulk.taken) <= _FEW
        super().__init__(heading, classes="large few" if is_few else "large")
        self._heading, self._action = heading, action
        held, taken = [_Row(*held) for held in bulk.held], list(map(_Row, bulk.taken))
        # Those held back come first, unless they would push the others out of sight.
        self._rows = held + taken if len(held) <= _FEW else taken + held
        self._ticked = {finding.entry.key for finding in bulk.taken}
        self._list: RowList[_Row] = RowList(self._paint, id)
        self._detail = Page()
        self._detail.can_focus = False

    def compose_body(self) -> ComposeResult:
        yield from (self._list, self._detail)

    def on_mount(self) -> None:
        self._list.show(self._rows)
        self._show()

    def on_row_list_moved(self) -> None:
        self._show()

    def on_row_list_clicked(self, message: RowList.Clicked) -> None:
        if message.again:
            self._toggle([self._rows[self._list.cursor]])

    def action_tick(self) -> None:
        self._toggle([self._rows[self._list.cursor]])
        self._list.action_step(1)

    def action_tick_all(self) -> None:
        self._toggle(self._rows)

    def action_accept(self) -> None:
        self.dismiss([row.finding for row in self._rows if row.finding.entry.key in self._ticked])

    def _toggle(self, rows: Iterable[_Row]) -> None:
        keys = {row.finding.entry.key for row in rows if row.finding.suggestion != "redact"}
        self._ticked = self._ticked - keys if keys <= self._ticked else self._ticked | keys
        self._list.redraw()
        self._show()

    def _show(self) -> None:
        count = _("{ticked:,} of {count:,} ticked · one undo step")
        count = count.format(ticked=len(self._ticked), count=len(self._rows))
        entitle(self.frame, self._heading, count)
        if row := self._list.current:
            self._detail.show(_detail(row))

    def _paint(self, row: _Row, width: int) -> Line:
        finding = row.finding
        ticked = finding.entry.key in self._ticked
        box = ("[✓] ", "key") if ticked else ("[ ] ", "muted")
        if finding.suggestion == "redact":
            box = (" –  ", "faint")
        fate = " → " + name_of(self._action(finding)) if ticked else ""
        right = [(name_of(finding.reason) + "?" * (not finding.sure), "muted"), (fate, "")]
        if row.held and not ticked:
            right = [(say(row.held), "warn")]
        label = shown_label(finding.entry)[: width + 1]
        return spread([box, (label, "" if ticked else "muted")], right, width)


def _detail(row: _Row) -> Iterator[Para]:
    yield para(say(row.finding.evidence), "muted")
    yield para(shown_line(masked(row.finding.entry).body))
