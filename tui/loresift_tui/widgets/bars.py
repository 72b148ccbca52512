"""The one-line bars above and below a view."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from textual import events
from textual.dom import DOMNode
from textual.strip import Strip

from loresift_tui.i18n import _
from loresift_tui.keys import Offer, in_footer
from loresift_tui.text.spans import Line, Span, fit, width_of
from loresift_tui.widgets.inks import Inked


class Item(NamedTuple):
    """A part of a bar, and what a click on it does."""

    line: Line
    action: str = ""
    node: DOMNode | None = None


class Bar(Inked):
    def __init__(self, lay_out: Callable[[int], Sequence[Item]], *, id: str | None = None) -> None:
        """`lay_out` fills a width."""
        super().__init__(id=id)
        self._lay_out = lay_out
        self._items: Sequence[Item] = ()

    def redraw(self) -> None:
        if self._lay_out(self.size.width) != self._items:
            self.refresh()

    def render_line(self, y: int) -> Strip:
        width = self.size.width
        self._items = self._lay_out(width)
        return self.strip(fit([span for item in self._items for span in item.line], width), width)

    def on_click(self, event: events.Click) -> None:
        x = event.get_content_offset_capture(self).x
        for line, action, node in self._items:
            x -= width_of(line)
            if x < 0:
                if action:
                    self.app.call_later(self.app.run_action, action, node or self.screen)
                return


class KeyBar(Bar):
    """The keys that work here and now. Those that don't fit give way, but never the last."""

    def __init__(self) -> None:
        super().__init__(self._keys)

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _screen: self.redraw())

    def _keys(self, width: int) -> list[Item]:
        items = [_hint(offer) for offer in in_footer(self.screen)]
        while len(items) > 1 and width_of_items(items) - 2 > width:
            del items[-2]
        return [*items[:-1], *(item._replace(line=item.line[:-1]) for item in items[-1:])]


def _hint(offer: Offer) -> Item:
    line = [(offer.keys[0], "key"), (" " + _(offer.binding.description), "muted"), ("  ", "")]
    return Item(line, offer.binding.action, offer.node)


def width_of_items(items: Sequence[Item]) -> int:
    return sum(width_of(item.line) for item in items)


def gauge(done: int, total: int, width: int, ink: str = "accent") -> list[Span]:
    """A bar `width` cells wide."""
    filled, half = divmod(round(min(done / total, 1) * width * 2) if total else 0, 2)
    bar = "━" * filled + "╸" * half
    return [(bar, ink), ("┄" * (width - len(bar)), "faint")]
