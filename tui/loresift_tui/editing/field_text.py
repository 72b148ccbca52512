"""A field's value as text in a box, and back again without loss.

A box would draw a control character, or turn it into another. Each is spelt as `⟦U+001B⟧` instead.
"""

import re
from typing import Any

from loresift.fields import Field
from loresift_tui.safe_text import UNSAFE

_SPELT = re.compile(r"⟦U\+([0-9A-F]{4,5})⟧")
_IN_TEXT = re.compile(rf"{UNSAFE.pattern}|⟦(?=U\+)")
_IN_LINE = re.compile(rf"{_IN_TEXT.pattern}|[\t\n]")
_IN_ITEM = re.compile(rf"{_IN_LINE.pattern}|[,，、]")


def as_text(field: Field, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, tuple | list):
        return ", ".join(_IN_ITEM.sub(_spell, str(item)) for item in value)
    if isinstance(value, bool):
        return str(value).lower()
    return (_IN_TEXT if field.type == "text" else _IN_LINE).sub(_spell, str(value))


def as_value(field: Field, text: str) -> Any:
    """Raises `Refusal`."""
    value = field.parse(text)
    if isinstance(value, tuple):
        return tuple(map(_unspell, value))
    return _unspell(value) if isinstance(value, str) else value


def from_outside(text: str) -> str:
    """Text that was pasted, or written in another editor."""
    return UNSAFE.sub(_spell, text.replace("\r\n", "\n").replace("\r", "\n"))


def _spell(match: re.Match[str]) -> str:
    return f"⟦U+{ord(match[0]):04X}⟧"


def _unspell(text: str) -> str:
    return _SPELT.sub(lambda match: chr(int(match[1], 16)), text)
