"""What the views have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from loresift.change import Outcome
from loresift.entry import Key
from loresift.project import Project
from loresift_tui.i18n import N_
from loresift_tui.keys import key
from loresift_tui.session import session_of
from loresift_tui.widgets.page import Page
from loresift_tui.widgets.row_list import RowList


class View(Widget):
    """One tab of the main screen."""

    @dataclass
    class Reveal(Message):
        """Show these entries in Memories."""

        keys: list[Key]

    def __init__(self, *, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.session = session_of(self)

    @property
    def project(self) -> Project:
        return self.session.project

    def open(self) -> None:
        """The user has switched to it."""
        self.screen.set_focus(next(node for node in self.query("*") if node.focusable))
        self.update()

    def update(self) -> None:
        """Show the project as it is now. Called on each change while the view is in front."""
        raise NotImplementedError

    def reverted(self, outcome: Outcome) -> None:
        """An undo or a redo has just been made."""


class Reader(Page):
    BINDINGS = [
        key(
            "escape,left,h",
            "leave",
            N_("Back to the list"),
            id="pane.leave",
            hint=N_("back"),
            rank=1,
        )
    ]

    def __init__(self, leave: Callable[[], None]) -> None:
        super().__init__(classes="pane reader")
        self.action_leave = leave


class ListView[T](View):
    """Rows on the left, and a page about the current row on the right."""

    BINDINGS = [
        key("tab,shift+tab", "other_pane", N_("Go to the other pane"), id="pane.other"),
        key("enter,right,l", "enter", N_("Open or read"), id="pane.enter"),
        key("J", "read_on(1)", N_("Scroll the reading pane down"), id="pane.down"),
        key("K", "read_on(-1)", N_("Scroll the reading pane up"), id="pane.up"),
    ]

    def __init__(self, rows: RowList[T], *, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.list = rows
        self.page = Reader(self.back_to_list)

    def compose(self) -> ComposeResult:
        yield from (self.list.add_class("pane", "list"), self.page)

    def read_current(self, *, keep_scroll: bool = False) -> None:
        """Fill the page."""
        raise NotImplementedError

    def open(self) -> None:
        self.back_to_list()
        self.update()

    def on_row_list_moved(self, message: RowList.Moved) -> None:
        message.stop()
        self.read_current()

    def on_descendant_focus(self, _event: events.DescendantFocus) -> None:
        self.set_class(self.screen.focused is self.page, "-reading")

    def action_other_pane(self) -> None:
        self._turn_to(self.list if self.screen.focused is self.page else self.page)

    def action_enter(self) -> None:
        self._turn_to(self.page)

    def back_to_list(self) -> None:
        self._turn_to(self.list)

    def action_read_on(self, direction: int) -> None:
        self.page.action_step(direction * max(self.page.size.height // 2, 1))

    def _turn_to(self, pane: Widget) -> None:
        self.set_class(pane is self.page, "-reading")
        self.screen.set_focus(pane)


def entitle(pane: Widget, title: str, subtitle: str = "") -> None:
    """Put plain text in a pane's border. Setting it redraws the pane, so only a change does."""
    for name, text in (("border_title", title), ("border_subtitle", subtitle)):
        content: Any = Content(text)
        if (getattr(pane, name) or "") != content.markup:
            setattr(pane, name, content)
