"""Times and sizes. A time is always whole milliseconds since the Unix epoch."""

import re
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Literal

lazy from dateutil import parser

type Unit = Literal["bytes", "characters", "tokens", "lines"]

MINUTE = 60_000
HOUR = 60 * MINUTE
DAY = 24 * HOUR

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
# A day inside datetime's range, so that every time zone can show them.
_EARLIEST, _LATEST = -62_135_510_400_000, 253_402_214_399_999


def to_datetime(time: int) -> datetime:
    return _EPOCH + min(max(time, _EARLIEST), _LATEST) * _MILLISECOND


def iso(time: int) -> str:
    """`2026-03-02T08:15:00.000Z`"""
    return to_datetime(time).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def parse_time(text: str, *, guess: bool = True) -> int | None:
    """A time as people spell it, in UTC unless it says otherwise. None if it isn't one.

    With `guess`, 03/02/2026 is in March, as JavaScript has it, and a zone such as CST is UTC.
    """
    if len(text) in (10, 13) and text.isdecimal():  # seconds or milliseconds since the epoch
        return int(text.ljust(13, "0"))
    try:
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            moment = _typed_time(text[:100], guess)
        return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) // _MILLISECOND
    except ValueError, ArithmeticError:
        return None


def _typed_time(text: str, guess: bool) -> datetime:
    def zone(name: str | None, offset: int | None) -> int:
        if name and offset is None and not guess:
            raise ValueError(name)
        return offset or 0

    # dateutil would turn the sign of GMT+8 around, as POSIX does.
    text = re.sub(r"(?:GMT|UTC) ?(?=[+-])|\(.*\)", "", text)
    text = re.sub("[年月]", "-", text).replace("日", " ")
    read = partial(parser.parse, text, default=datetime(1, 1, 1), tzinfos=zone)
    dotted = re.match(r"\d\d?\.\d", text) is not None  # wherever dots are used, the day is first
    moment = read(dayfirst=dotted)
    unsure = not guess and re.match(r"\d\d?[/-]\d", text) and moment != read(dayfirst=True)
    if moment.year == 1 or unsure:
        raise ValueError(text)
    return moment


def utf8_size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "surrogatepass"))


def utf16_size(text: str) -> int:
    """The length that JavaScript reports, which is what the agents' limits count."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def well_formed(text: str) -> str:
    """The text with each lone surrogate replaced, for whatever needs valid Unicode."""
    if text.isascii():
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
