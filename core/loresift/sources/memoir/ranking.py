"""The order in which each section's entries are offered to Hot Memory."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import groupby

from loresift.entry import ACTIVE
from loresift.sources.memoir.items import ACTIONS, LESSONS, NOTE, WORK, Item
from loresift.sources.memoir.languages import GROUPS
from loresift.units import DAY

WEIGHTS = {ACTIONS: 4.0, LESSONS: 3.5}
"""The sections that are scored. Work goes by time alone."""


def score(item: Item, now: int) -> float:
    age = now - item["time"]
    recency = 1 / (1 + age / DAY / 30) if age > 0 else 1
    total: float = WEIGHTS[item["section"]] + recency + item["importance"] * 0.2
    return total + 2.5 if item["pinned"] else total


class Queue:
    """Ids, best first. Ties are broken only as far as the queue is read."""

    def __init__(self, items: Mapping[str, Item], merits: Mapping[str, float]) -> None:
        self._items, self._merits = items, merits
        self._ids = sorted(merits, key=merits.__getitem__, reverse=True)

    def __len__(self) -> int:
        return len(self._ids)

    def __iter__(self) -> Iterator[str]:
        for _, tied in groupby(self._ids, self._merits.__getitem__):
            yield from sorted(tied, key=self._tie_break)

    def rank(self, id: str) -> int:
        """From 1. Entries that tie share one."""
        return 1 + bisect_left(self._ids, -self._merits[id], key=lambda id: -self._merits[id])

    def _tie_break(self, id: str) -> tuple[float, str, str]:
        # The plugin's collation: "_" comes before "-", and case counts last.
        item = self._items[id]
        return -item["time"], item["id"].lower().replace("_", "!"), item["id"].swapcase()


def queues(items: Mapping[str, Item], now: int) -> dict[str, Queue]:
    """The candidates, by section."""
    merits: dict[str, dict[str, float]] = {section: {} for section in GROUPS}
    for id, item in items.items():
        section = item["section"]
        if section != NOTE and item["status"] == ACTIVE:
            merits[section][id] = item["time"] if section == WORK else score(item, now)
    return {section: Queue(items, merits[section]) for section in GROUPS}
