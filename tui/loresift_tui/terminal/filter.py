"""The last thing that each line passes on its way to the terminal."""

import unicodedata
from functools import lru_cache

from rich.cells import cell_len, split_graphemes
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from loresift_tui.safe_text import UNSAFE
from loresift_tui.terminal.signs import ASCII_SIGNS
from loresift_tui.terminal.traits import Traits


class Drawable(LineFilter):
    """Replaces what this terminal can't draw, or would obey, by text just as wide."""

    def __init__(self, traits: Traits) -> None:
        super().__init__()
        self._traits = traits

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        traits = self._traits
        return [
            segment
            if segment.text.isprintable() and (traits.has_signs or segment.text.isascii())
            else Segment(_drawable(segment.text, traits), segment.style)
            for segment in segments
        ]


@lru_cache(4096)
def _drawable(text: str, traits: Traits) -> str:
    clusters, _width = split_graphemes(text)
    return "".join(_cluster(text[start:end], cells, traits) for start, end, cells in clusters)


def _cluster(text: str, cells: int, traits: Traits) -> str:
    text = UNSAFE.sub("", text).replace("\n", "").replace("\t", "")
    if not traits.has_signs:
        text = unicodedata.normalize("NFC", ASCII_SIGNS.get(text, text))
    unaccented = unicodedata.normalize("NFKD", text)[:1]
    return next((form for form in (text, unaccented) if _fits(form, cells, traits)), "?" * cells)


def _fits(text: str, cells: int, traits: Traits) -> bool:
    if cell_len(text) != cells or not traits.can_show(text):
        return False
    # In the older encodings a character takes a cell for each byte, even `é` in GBK.
    return traits.encoding == "utf-8" or len(text.encode(traits.encoding)) == cells
