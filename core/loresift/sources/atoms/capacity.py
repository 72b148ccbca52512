"""Which atoms the plugin erases, without a tombstone, once the store is full."""

import math
from collections.abc import Iterable

from loresift.entry import Entry
from loresift.sources.atoms.atom import age_in_days

MAX_LIVE = 400
MAX_TOMBSTONES = 800
_UNDATED_AGE = 365


def retention(entry: Entry, now: int) -> float:
    age, extra = age_in_days(entry, now), entry.extra
    decay = min((_UNDATED_AGE if age is None else age) / 60, 3)
    return float(2 * math.log1p(extra["seen"]) + extra["weight"] + extra["confidence"] - decay)


def erasing_order(live: Iterable[Entry], now: int) -> list[Entry]:
    """The first to go first. Of two equals, the later in the store goes. Rules aren't spared."""
    return sorted(live, key=lambda entry: -retention(entry, now))[::-1]
