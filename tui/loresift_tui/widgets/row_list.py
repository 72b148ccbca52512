"""A list with a cursor, for any number of one-line rows of any kind."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from textual import events
from textual.geometry import Size, clamp
from textual.message import Message

from loresift_tui.i18n import N_
from loresift_tui.keys import key
from loresift_tui.text.spans import Line, Para, wrap
from loresift_tui.widgets.lines import Lines


class RowList[T](Lines):
    BINDINGS = [
        key("down,j", "step(1)", N_("Next row"), id="list.down"),
        key("up,k", "step(-1)", N_("Previous row"), id="list.up"),
        key("pagedown,ctrl+d", "turn(1)", N_("Next page"), id="list.next"),
        key("pageup,ctrl+u", "turn(-1)", N_("Previous page"), id="list.previous"),
        key("home", "start", N_("Go to the start"), id="list.start"),
        key("end,G", "end", N_("Go to the end"), id="list.end"),
    ]

    @dataclass
    class Moved(Message):
        """The user has put the cursor on another row."""

        source: RowList[Any]

        def can_replace(self, message: Message) -> bool:
            return isinstance(message, RowList.Moved) and message.source is self.source

    @dataclass
    class Clicked(Message):
        """A click on the row under the cursor. `again` if the cursor was there already."""

        source: RowList[Any]
        again: bool

    def __init__(
        self,
        paint: Callable[[T, int], Line],
        identify: Callable[[T], Hashable],
        *,
        id: str | None = None,
    ) -> None:
        """`paint` draws a row to a width; `identify` recognises it in a later list."""
        super().__init__(id=id)
        self._paint, self.identify = paint, identify
        self.rows: Sequence[T] = ()
        self.cursor = 0
        self._empty: Sequence[Para] = ()
        self._painted: dict[int, Line] = {}

    @property
    def current(self) -> T | None:
        return self.rows[self.cursor] if self.rows else None

    def show(
        self, rows: Sequence[T], *, cursor: int | None = None, empty: Sequence[Para] = ()
    ) -> None:
        """Without `cursor`, it stays on its row, at the same height on the screen."""
        if cursor is None:
            found = self.find(self.identify(self.rows[self.cursor]), rows) if self.rows else None
            cursor = self.cursor if found is None else found
            if self.top:
                self.top += cursor - self.cursor
        else:
            self.top = 0
        was_in_view = self.top <= cursor < self.top + self.size.height or not self.top
        self.rows, self._empty, self._painted = rows, empty, {}
        self.cursor = clamp(cursor, 0, max(len(rows) - 1, 0))
        if was_in_view:
            self._bring_into_view(self.size.height)
        self.repaint()

    def find(self, identity: Hashable, rows: Sequence[T] | None = None) -> int | None:
        rows, identify = self.rows if rows is None else rows, self.identify
        # It has seldom moved far, and there can be 100,000 rows.
        near = range(max(self.cursor - 50, 0), min(self.cursor + 50, len(rows)))
        for indexes in (near, range(len(rows))):
            for index in indexes:
                if identify(rows[index]) == identity:
                    return index
        return None

    def redraw(self) -> None:
        """Paint the same rows again, as something that they show has changed."""
        self._painted = {}
        self.repaint()

    def move_to(self, index: int) -> None:
        before, self.cursor = self.cursor, clamp(index, 0, max(len(self.rows) - 1, 0))
        self._bring_into_view(self.size.height)
        self.repaint()
        if self.cursor != before:
            self.post_message(self.Moved(self))

    def length(self, width: int, wanted: int) -> int:
        return len(self.rows) or len(self._empty_lines(width))

    def line(self, index: int, width: int) -> tuple[Line, str]:
        if not self.rows:
            return self._empty_lines(width)[index], ""
        if index not in self._painted:
            self._painted[index] = self._paint(self.rows[index], width - 1)
        if index != self.cursor:
            return [(" ", ""), *self._painted[index]], ""
        under = "cursor" if self.has_focus or not self.can_focus else "idle-cursor"
        return [("▌", "accent"), *self._painted[index]], under

    def resized(self, size: Size) -> None:
        self._painted = {}
        self._bring_into_view(size.height)

    def on_focus(self) -> None:
        self.call_next(self.repaint)

    on_blur = on_focus

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or offset.x == self.size.width - 1:  # the border, or the scrollbar
            return
        if (index := self.top + offset.y) < len(self.rows):
            again = index == self.cursor
            self.move_to(index)
            self.post_message(self.Clicked(self, again))

    def action_step(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_turn(self, pages: int) -> None:
        rows = pages * max(self.size.height - 1, 1)
        self.top += rows
        self.action_step(rows)

    def action_start(self) -> None:
        self.move_to(0)

    def action_end(self) -> None:
        self.move_to(len(self.rows) - 1)

    def _bring_into_view(self, height: int) -> None:
        # Half a page at a time: scrolling by one would redraw every row on every key.
        if height and not self.top <= self.cursor < self.top + height:
            self.top = self.cursor - height // 2

    def _empty_lines(self, width: int) -> list[Line]:
        lines = [line for paragraph in self._empty for line in wrap(paragraph, width - 3)]
        return [(), *([("  ", ""), *line] for line in lines)]
