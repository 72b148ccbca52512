"""Textual's text boxes, made quiet when idle and safe to paste into."""

from textual import events
from textual.keys import format_key
from textual.suggester import Suggester
from textual.widgets import Input

from loresift_tui.safe_text import one_line

_LEFT_TO_THE_SCREEN = ("submit", "scroll_up", "scroll_down", "page_up", "page_down")


class LineInput(Input):
    """Enter, up and down are left to the screen around it."""

    def __init__(
        self,
        value: str = "",
        placeholder: str = "",
        *,
        suggester: Suggester | None = None,
        id: str | None = None,
    ) -> None:
        super().__init__(
            value, placeholder, suggester=suggester, select_on_focus=False, compact=True, id=id
        )
        self.cursor_blink = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action not in _LEFT_TO_THE_SCREEN and super().check_action(action, parameters)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        # Textual names no character for `slash` or `minus`, and would let a binding have them.
        sign = format_key(key)
        return super().check_consume_key(key, character) or (len(sign) == 1 and sign.isascii())

    def on_mount(self) -> None:
        self.cursor_position = len(self.value)

    def on_paste(self, event: events.Paste) -> None:
        # The stock box keeps only the first line.
        event.text = one_line(event.text.replace("\r", "\n"))
