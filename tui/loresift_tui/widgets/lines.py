"""A scrolling pane that works out only its visible lines, and draws only those that changed."""

from textual import events
from textual.geometry import Region, Size, clamp
from textual.strip import Strip

from loresift_tui.text.spans import Line, width_of
from loresift_tui.widgets.inks import Inked

_WHEEL = 3
type _Drawn = tuple[Line, str, bool]
"""A line, the ink under it, and whether the scrollbar's thumb is beside it."""


class Lines(Inked, can_focus=True):
    """It draws its own scrollbar: a stock one lays the screen out again for each new length."""

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.top = 0
        self._frame: list[_Drawn] = []
        self._frame_size = Size(0, 0)
        self._dragging = False

    def length(self, width: int, wanted: int) -> int:
        """How many lines there are. An estimate will do if that is more than `wanted`."""
        raise NotImplementedError

    def line(self, index: int, width: int) -> tuple[Line, str]:
        """One line, and the ink under it."""
        raise NotImplementedError

    def resized(self, size: Size) -> None:
        """Adjust `top` before the first frame of a new size."""

    def scroll_lines_to(self, top: int) -> None:
        self.top = top
        self.repaint()

    def repaint(self) -> None:
        old, size = self._frame, self.size
        if size != self._frame_size or not size:
            self._frame_size = Size(0, 0)
            self.refresh()
            return
        self._frame = self._compose_frame(size)
        changed = []
        for y, (before, after) in enumerate(zip(old, self._frame, strict=True)):
            if before != after:
                only_text = before[1:] == after[1:]
                width = max(width_of(before[0]), width_of(after[0])) if only_text else size.width
                changed.append(Region(0, y, min(width + 1, size.width), 1))
        if changed:
            self.refresh(*changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        if (size := self.size) != self._frame_size:
            self.resized(size)
            self._frame, self._frame_size = self._compose_frame(size), size
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line, under, thumb = self._frame[y] if y < len(self._frame) else ((), "", False)
        text = self.strip(line, max(self._frame_size.width - 1, 0), under)
        edge = self.strip([("▐", "faint")], 1) if thumb else self.strip((), 1, under)
        return Strip.join([text, edge]).simplify()

    def _compose_frame(self, size: Size) -> list[_Drawn]:
        width, height = max(size.width - 1, 1), size.height
        length = self.length(width, max(self.top, 0) + height)
        self.top = top = clamp(self.top, 0, max(length - height, 0))
        thumb = range(0)
        if length > height:
            extent = max(height * height // length, 1)
            start = round(top * (height - extent) / (length - height))
            thumb = range(start, start + extent)
        return [
            (*(self.line(top + y, width) if top + y < length else ((), "")), y in thumb)
            for y in range(height)
        ]

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.stop()
        self.scroll_lines_to(self.top + _WHEEL)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.stop()
        self.scroll_lines_to(self.top - _WHEEL)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.x == self.size.width - 1:
            self._dragging = True
            self.capture_mouse()
            self.suppress_click()
            self.on_mouse_move(event)

    def on_mouse_move(self, event: events.MouseEvent) -> None:
        if self._dragging:
            width, height = self.size
            share = event.get_content_offset_capture(self).y / max(height - 1, 1)
            self.scroll_lines_to(round(share * (self.length(width - 1, self.top) - height)))

    def on_mouse_up(self) -> None:
        if self._dragging:
            self._dragging = False
            self.release_mouse()
