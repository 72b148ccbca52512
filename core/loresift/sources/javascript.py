"""Text, numbers and JSON as JavaScript has them, which is what the plugins are written in."""

import json
import math
import re
import sys
from typing import Any, NoReturn
lazy from decimal import Decimal

import msgspec

WHITE_SPACE = (
    "\t\n\v\f\r \xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000\ufeff"
)
"""Python's own adds U+001C-001F and U+0085, and lacks U+FEFF."""
MAX_DEPTH = 128

_SPACES = re.compile(f"[{WHITE_SPACE}]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"


def trim(text: str) -> str:
    return text.strip(WHITE_SPACE)


def squeeze(text: str) -> str:
    """Trimmed, with each run of white space as one space."""
    if text.isprintable() and "  " not in text:  # of all white space, only " " is printable
        return text.strip(" ")
    return _SPACES.sub(" ", text).strip(" ")


def cut(text: str, units: int) -> str:
    """`text.slice(0, units)`, which leaves a lone surrogate where it splits a pair."""
    if text.isascii() or len(text) * 2 <= units:
        return text[:units]
    encoded = text[:units].encode("utf-16-le", "surrogatepass")
    return encoded[: units * 2].decode("utf-16-le", "surrogatepass")


def round_half_up(number: float) -> int:
    """`Math.round`. Python's `round` takes halves to the even side."""
    return math.floor(number + 0.5)


def finite(value: object) -> int | float | None:
    """The value if it is a finite number, which `true` is not."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return value if abs(value) <= sys.float_info.max else None


def integer(value: object) -> int | None:
    """The value if it is a number with no fraction, such as `3.0`."""
    number = finite(value)
    return int(number) if number is not None and number % 1 == 0 else None


def parse(text: str | bytes) -> Any:
    """`JSON.parse`: lone surrogates are kept; a BOM, `NaN` and deep nesting raise `ValueError`.

    A syntax error is a `json.JSONDecodeError`, which tells the line.
    """
    try:
        try:
            value = msgspec.json.decode(text)
        except msgspec.DecodeError, UnicodeError:
            # Several times slower, but it takes lone surrogates and numbers out of range.
            source = text if isinstance(text, str) else text.decode()
            value = json.loads(source, parse_constant=_refuse_constant)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    if len(text) > 2 * MAX_DEPTH:
        _check_depth(value)
    return value


def stringify(value: Any, *, indent: bool = False, level: int = 0) -> str:
    """`JSON.stringify`, compact or by two spaces, for a value that sits `level` levels deep."""
    match value:
        case str():
            quoted = json.encoder.encode_basestring(value)
            return quoted if quoted.isascii() else _SURROGATE.sub(_escape, quoted)
        case None:
            return "null"
        case bool():
            return "true" if value else "false"
        case int():
            return str(value)
        case float():
            return _spell(value)
        case dict():
            brackets, colon = "{}", ": " if indent else ":"
            parts = [
                stringify(key) + colon + stringify(item, indent=indent, level=level + 1)
                for key, item in value.items()
            ]
        case _:
            brackets = "[]"
            parts = [stringify(item, indent=indent, level=level + 1) for item in value]
    if not (indent and parts):
        return brackets[0] + ",".join(parts) + brackets[1]
    outer = "\n" + "  " * level
    return f"{brackets[0]}{outer}  " + f",{outer}  ".join(parts) + outer + brackets[1]


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


def _check_depth(value: object) -> None:
    level: list[Any] = [[value]]
    for _ in range(MAX_DEPTH + 1):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return
    raise ValueError(_TOO_DEEP)


def _escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def _spell(number: float) -> str:
    if not math.isfinite(number):
        return "null"
    digits, _, exponent = repr(number or 0.0).partition("e")
    if not exponent:
        return digits.removesuffix(".0")
    if -7 < int(exponent) < 21:
        return f"{Decimal(repr(number)):f}"
    return f"{digits}e{int(exponent):+d}"
