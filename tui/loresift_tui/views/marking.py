"""Marking rows, so that one key acts on them all."""

from collections.abc import Hashable, Sequence

from loresift.entry import Entry, Key
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key
from loresift_tui.views.entries import EntryView
from loresift_tui.widgets.row_list import RowList


class MarkingView[T](EntryView[T]):
    BINDINGS = [
        key("space", "mark", N_("Mark this row or group"), id="mark", hint=N_("mark"), rank=5),
        key("v", "mark_range", N_("Mark from the last marked row to here"), id="mark.range"),
        key("asterisk,ctrl+a", "mark_all", N_("Mark all, or all that match"), id="mark.all"),
    ]

    def __init__(self, rows: RowList[T]) -> None:
        super().__init__(rows)
        self.marked: set[Key] = set()
        self._last_marked: Hashable = None

    def entries_under(self, row: T) -> Sequence[Entry]:
        return [row] if isinstance(row, Entry) else []

    async def all_listed(self) -> Sequence[Entry]:
        raise NotImplementedError

    def marks_changed(self) -> None:
        self.list.redraw()
        self.refresh_bindings()

    def targets(self) -> Sequence[Entry]:
        marked = filter(None, map(self.project.get, sorted(self.marked)))
        return list(marked) if self.marked else super().targets()

    def has_targets(self) -> bool:
        return bool(self.marked) or super().has_targets()

    def leaving(self, entries: Sequence[Entry]) -> None:
        if self.marked:
            self.marked = set()
            self.marks_changed()
        else:
            super().leaving(entries)

    def action_mark(self) -> None:
        if (row := self.list.current) is not None:
            self._toggle(self.entries_under(row))
            self._last_marked = self.list.identify(row)
            if isinstance(row, Entry):
                self.list.action_step(1)

    def action_mark_range(self) -> None:
        start = self.list.find(self._last_marked) if self.marked else None
        if start is None:
            self.action_mark()
            return self.session.say(_("Go to the other end, and press that key again"))
        first, last = sorted((start, self.list.cursor))
        rows = self.list.rows[first : last + 1]
        self.marked |= {row.key for row in rows if isinstance(row, Entry)}
        return self.marks_changed()

    async def action_mark_all(self) -> None:
        # Not a flow: the next key must find the marks made.
        self._toggle(await self.all_listed())

    def _toggle(self, entries: Sequence[Entry]) -> None:
        keys = {entry.key for entry in entries}
        self.marked = self.marked - keys if keys <= self.marked else self.marked | keys
        self.marks_changed()
