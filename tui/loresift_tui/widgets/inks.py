"""Turns the names of inks into styles. Their colours are in `styles/app.tcss`."""

from rich.segment import Segment
from rich.style import Style
from textual.app import App
from textual.color import Color
from textual.strip import Strip
from textual.widget import Widget

from loresift_tui.text.spans import Line

_NAMES = """muted faint accent strong italic heading link code good warn bad match added removed
    cursor idle-cursor key tab"""
INK_CLASSES = {f"ink--{name}" for name in _NAMES.split()}
"""Component classes of the app, so that they are worked out once and not for each widget."""


class Inked(Widget):
    """A widget that draws lines of spans."""

    ALLOW_SELECT = False

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self._styles_by_ink: dict[str, Style] = {}

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._styles_by_ink = {}

    def strip(self, line: Line, width: int, under: str = "") -> Strip:
        """The line, `width` cells wide, on a ground of the ink `under`."""
        segments = [Segment(text, self._style(f"{under} {ink}")) for text, ink in line if text]
        return Strip(segments).adjust_cell_length(width, self._style(under)).simplify()

    def _style(self, inks: str) -> Style:
        if inks not in self._styles_by_ink:
            mixed = _mix(self.app, inks.split(), self.background_colors[1])
            self._styles_by_ink[inks] = self.rich_style + mixed
        return self._styles_by_ink[inks]


def _mix(app: App[object], inks: list[str], ground: Color) -> Style:
    style, colour = Style(), None
    for ink in inks:
        rules = app.get_component_styles(f"ink--{ink}")
        style += rules.text_style
        if rules.has_rule("background"):
            ground += rules.background
            style += Style(bgcolor=ground.rich_color)
        if rules.has_rule("color"):
            colour = rules.color
    if style.reverse and "cursor" in inks:  # one even bar, and not a patch for each colour
        return style + Style(color="default", dim=False)
    return style + Style(color=(ground + colour).rich_color) if colour else style
