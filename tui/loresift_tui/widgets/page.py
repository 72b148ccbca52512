"""A pane for reading. It wraps no more of its text than has been scrolled into view."""

import sys
from collections.abc import Iterable, Iterator
from itertools import count

from textual.geometry import Size

from loresift_tui.i18n import N_
from loresift_tui.keys import key
from loresift_tui.text.spans import Line, Para, wrap
from loresift_tui.widgets.lines import Lines


class Page(Lines):
    BINDINGS = [
        key("down,j", "step(1)", N_("Scroll down"), id="page.down"),
        key("up,k", "step(-1)", N_("Scroll up"), id="page.up"),
        key("pagedown,ctrl+d", "turn(1)", N_("Next page"), id="page.next"),
        key("pageup,ctrl+u", "turn(-1)", N_("Previous page"), id="page.previous"),
        key("home", "start", N_("Go to the start"), id="page.start"),
        key("end,G", "end", N_("Go to the end"), id="page.end"),
    ]

    def __init__(
        self, paragraphs: Iterable[Para] = (), *, id: str | None = None, classes: str | None = None
    ) -> None:
        super().__init__(id=id, classes=classes)
        self._start(paragraphs, None)

    def _start(self, paragraphs: Iterable[Para], anchor: int | None) -> None:
        self._unread, self._anchor, self._width = iter(paragraphs), anchor, 0
        self._read: list[Para] = []
        self._lines: list[Line] = []

    def show(
        self, paragraphs: Iterable[Para], *, keep_scroll: bool = False, at: int | None = None
    ) -> None:
        """Show other text, from its start or from near paragraph number `at`."""
        self._start(paragraphs, at)
        self.scroll_lines_to(self.top if keep_scroll else 0)

    def length(self, width: int, wanted: int) -> int:
        if width != self._width:
            self._width, self._lines, self._wrapping = width, [], self._wrap(width)
        span = wanted - self.top
        # Twice what is in view, so that the thumb shows that there is more.
        while self._anchor is not None or len(self._lines) < self.top + 2 * span:
            if (line := next(self._wrapping, None)) is None:
                break
            self._lines.append(line)
        return len(self._lines)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return self.length(max(width - 1, 1), self.top + viewport.height)

    def line(self, index: int, width: int) -> tuple[Line, str]:
        return self._lines[index], ""

    def action_step(self, lines: int) -> None:
        self.scroll_lines_to(self.top + lines)

    def action_turn(self, pages: int) -> None:
        self.action_step(pages * max(self.size.height - 1, 1))

    def action_start(self) -> None:
        self.scroll_lines_to(0)

    def action_end(self) -> None:
        self.scroll_lines_to(sys.maxsize)

    def _wrap(self, width: int) -> Iterator[Line]:
        for number in count():
            if number == len(self._read):
                if (paragraph := next(self._unread, None)) is None:
                    return
                self._read.append(paragraph)
            if number == self._anchor:
                self.top, self._anchor = max(len(self._lines) - 2, 0), None
            yield from wrap(self._read[number], width - 1)
