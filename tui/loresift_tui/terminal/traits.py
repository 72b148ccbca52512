"""What the user's terminal can show."""

import codecs
import os
import sys
from typing import NamedTuple

lazy from rich.console import Console

_LIGHT_GROUNDS = ("7", "9", "10", "11", "12", "13", "14", "15")
_MOST_COLOURS = 1 << 24


class Traits(NamedTuple):
    encoding: str = "utf-8"
    has_signs: bool = True
    """Whether rounded borders, `◐` and the like can be drawn, each in one cell."""
    colours: int = _MOST_COLOURS
    is_light: bool = False

    @classmethod
    def of_terminal(cls) -> Traits:
        term, encoding = os.environ.get("TERM", ""), _encoding()
        is_vt = term[:2] == "vt" and term[2:3].isdigit()
        system = Console(force_terminal=True, legacy_windows=False).color_system
        colours = {"truecolor": _MOST_COLOURS, "256": 256}.get(system or "", 16)
        return cls(
            encoding,
            has_signs=encoding == "utf-8" and term != "linux" and not is_vt,
            colours=0 if os.environ.get("NO_COLOR") or is_vt else colours,
            is_light=os.environ.get("COLORFGBG", "").rpartition(";")[2] in _LIGHT_GROUNDS,
        )

    def can_show(self, text: str) -> bool:
        return text.encode(self.encoding, "replace").decode(self.encoding) == text


def _encoding() -> str:
    encoding = codecs.lookup(sys.stdout.encoding).name
    # Python puts UTF-8 in place of the C locale, and of one that isn't installed.
    locale = os.environ.get("LC_ALL") or os.environ.get("LANG") or "utf-8"
    is_stand_in = encoding == "utf-8" and sys.flags.utf8_mode and "utf" not in locale.lower()
    return "ascii" if is_stand_in else encoding
