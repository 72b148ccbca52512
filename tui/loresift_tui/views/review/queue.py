"""The order of a review and the place in it. Nothing moves while the user works through it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from loresift.change import Outcome
from loresift.entry import Entry, Key
from loresift.review import Arrival, Finding
lazy from loresift.agent.opinion import Opinion

type Word = Literal["keep", "forget", "retire", "merge", "supersede", "fix-ref", "redact", "edit"]
type Group = tuple[str, str]
"""Findings that can be accepted together: the kind of group, and which one."""

SURE: Group = "sure", ""


@dataclass(eq=False)
class Item:
    entry: Entry
    finding: Finding | None = None
    arrival: Arrival | None = None
    verdict: Verdict | None = None
    lapsed: bool = False
    """It was settled elsewhere, or by the verdict on another item."""
    opinion: Opinion | None = None

    @property
    def is_open(self) -> bool:
        return not (self.verdict or self.lapsed)

    @property
    def takes_verdict(self) -> bool:
        """It is open, or its verdict can be exchanged for another."""
        return self.verdict.is_revocable if self.verdict else not self.lapsed

    @property
    def word(self) -> Word | None:
        return verdict.words.get(self) if (verdict := self.verdict) else None

    @property
    def suggestion(self) -> Word:
        return self.finding.suggestion if self.finding else "keep"

    @property
    def other(self) -> Entry | None:
        return self.finding.of if self.finding else None

    @property
    def groups(self) -> list[Group]:
        if not (finding := self.finding):
            return []
        named = (("cluster", finding.cluster), ("batch", finding.batch or ""))
        return [*[SURE] * finding.sure, *(group for group in named if group[1])]


@dataclass(eq=False)
class Verdict:
    """What was decided about some items, as one undo step."""

    words: dict[Item, Word]
    outcome: Outcome | None = None
    """None until it is written."""

    @property
    def is_revocable(self) -> bool:
        return len(self.words) == 1 and not {"edit", "redact"}.intersection(self.words.values())

    def impose(self) -> None:
        for item in self.words:
            item.verdict, item.lapsed = self, False

    def lift(self) -> None:
        for item in self.words:
            if item.verdict in (self, None):
                item.verdict, item.lapsed = None, False


class Queue:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.current: Item | None = None
        """None at the end."""
        self.is_loaded = False
        self._places: dict[Item, int] = {}
        self._groups: dict[Group, list[Item]] = {}
        self._showing: dict[Key, list[Item]] = {}

    def __contains__(self, item: Item) -> bool:
        return item in self._places

    @property
    def position(self) -> int:
        return self._places[self.current] if self.current else len(self.items)

    def open_items(self, group: Group | None = None) -> Iterable[Item]:
        items = self._groups.get(group, ()) if group else self.items
        return (item for item in items if item.is_open)

    def left(self, group: Group | None = None) -> int:
        return sum(1 for _item in self.open_items(group))

    def go_to(self, position: int) -> None:
        self.current = self.items[position] if position < len(self.items) else None

    def rewind(self) -> None:
        self.current = next(iter(self.open_items()), None)

    def advance(self) -> None:
        self.current = self._seek(1, lambda item: item.is_open)

    def skip(self) -> None:
        """After going back, it retraces those steps."""
        if self.current and self.current.verdict:
            self.current = self._seek(1, lambda item: item.takes_verdict)
        else:
            self.advance()

    def back(self) -> None:
        self.current = self._seek(-1, lambda item: item.takes_verdict) or self.current

    def set_aside(self, key: Key) -> None:
        """The entry is going or changing. What rests on it waits for the next review."""
        for item in self._showing.get(key, ()):
            item.lapsed = not item.verdict

    def take_in(self, fresh: Sequence[Item], *, rerank: bool = False) -> list[Item]:
        """Catch up with a review that has seen every verdict. Returns the items newly open.

        New items go to the end, unless `rerank` orders all that lies ahead as `fresh` is.
        """
        latest = {item.entry.key: item for item in self.items}
        latest |= {item.entry.key: item for item in reversed(self.items) if item.is_open}
        ranked, opened = [], []
        for new in fresh:
            item = latest.get(new.entry.key)
            if item is None or (item.verdict and not _is_same_case(item, new)):
                self.items.append(item := new)
            if item is new or not item.is_open:
                opened.append(item)
            self._renew(item, new)
            ranked.append(item)
        ranks = {item: rank for rank, item in enumerate(ranked)}
        for item in self.items:
            item.lapsed = not (item.verdict or item in ranks)
        if rerank and self.current:
            ahead = self.position + 1
            self.items[ahead:] = sorted(self.items[ahead:], key=lambda i: ranks.get(i, len(ranks)))
        was_empty, self.is_loaded = not self._places, True
        self._index()
        if was_empty:
            self.rewind()
        return opened

    def _renew(self, item: Item, new: Item) -> None:
        item.verdict = None
        if item.entry != new.entry:
            item.opinion = None
        elif item is self.current and item.finding and new.finding and item.other == new.other:
            return  # what is being read must not turn into another suggestion
        item.entry, item.finding, item.arrival = new.entry, new.finding, new.arrival

    def _index(self) -> None:
        self._places = {item: place for place, item in enumerate(self.items)}
        self._groups, self._showing = {}, {}
        for item in self.items:
            for entry in filter(None, (item.entry, item.other)):
                self._showing.setdefault(entry.key, []).append(item)
            for group in item.groups:
                self._groups.setdefault(group, []).append(item)

    def _seek(self, step: int, is_wanted: Callable[[Item], bool]) -> Item | None:
        places = range(self.position + step, len(self.items) if step > 0 else -1, step)
        return next(filter(is_wanted, map(self.items.__getitem__, places)), None)


def _is_same_case(judged: Item, new: Item) -> bool:
    """If so, its verdict has been undone."""
    return judged.entry == new.entry and judged.word != "edit"
