"""Which entries repeat or contradict which, among those that one agent receives."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from itertools import count
from typing import NamedTuple

from loresift.entry import Entry, Key
from loresift.review.comparison import Weigh, compare
from loresift.review.finding import text_of
from loresift.review.model import Model
from loresift.review.neighbours import Neighbours
from loresift.review.profiles import Profile, differ_in_fact, swaps
from loresift.review.reading import Reading
from loresift.search.analysis import normalize

COMPARED = 3
"""How many neighbours each entry is compared with."""

_WORTH_NOTING = 0.3
_AMID_WORK = 0.9
"""Tasks and logs return to one subject again and again, with something new each time."""
_TELLING, _HELD = 50, 0.95
"""A body this long that another entry holds word for word is a duplicate with this chance."""
_MOST_UNSAID = 35
_PUNCTUATION = re.compile(r"(?!(?<=\d)[.,: ]\d|!=)[\s.,;:!?'\"`*#()。、“”‘’「」…]")
_SAME_MOMENT = 2_000
"""Files that were checked out together have times this close, and in no telling order."""
_CLEARLY = 1.5


class Link(NamedTuple):
    earlier: Key
    later: Key
    duplicate: float
    """The chance that they say the same."""
    outdated: float
    """The chance that the later one replaces the earlier."""


def chances(earlier: Profile, later: Profile, weigh: Weigh, model: Model) -> tuple[float, float]:
    """Of a duplicate, and of a replacement."""
    _, duplicate, outdated = model.pair.chances(compare(earlier, later, weigh))
    if max(duplicate, outdated) < _WORTH_NOTING:
        return duplicate, outdated
    if _says_much_more(later, earlier):  # long notes on one subject have many words in common
        return 0.0, 0.0 if _says_much_more(earlier, later) else outdated
    if _announces_a_number(earlier, later):
        return 0.0, duplicate + outdated
    return 0.0 if differ_in_fact(earlier, later) else duplicate, outdated


@lru_cache(32)  # a long note resembles many entries, and is compared with each
def bare(text: str) -> str:
    """Without case, spacing and punctuation, but with the signs that change a fact: 1.5, !=, <."""
    return _PUNCTUATION.sub("", normalize(text).casefold())


def is_copy(one: Entry, other: Entry) -> bool:
    return bare(text_of(one)) == bare(text_of(other))


def holds(entry: Entry, part: Entry) -> bool:
    return bare(part.body or part.title) in bare(text_of(entry))


def _says_much_more(text: Profile, other: Profile) -> bool:
    return len(text.unsaid_by(other)) > _MOST_UNSAID


def _announces_a_number(earlier: Profile, later: Profile) -> bool:
    """A text that says "now 59 instead of 49" has all the words of the one that it replaces."""
    is_new = earlier.numbers and later.numbers - earlier.terms
    return bool(is_new) and later.changes > earlier.changes


class Likeness:
    """After an edit, only what changed is compared again."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._index = Neighbours()
        self._counter = count()
        self._numbers: dict[Key, int] = {}
        self._readings: dict[int, Reading] = {}
        self._unlinked: set[int] = set()
        self._links: dict[tuple[int, int], Link] = {}
        self.profile: Callable[[str], Profile] = lru_cache(700)(partial(Profile, model=model.text))

    @property
    def links(self) -> list[Link]:
        return list(self._links.values())

    def update(
        self, readings: Mapping[Key, Reading], tick: Callable[[], None] | None = None
    ) -> None:
        """`tick` follows each entry compared. If it raises, the next call goes on from there."""
        gone = {n for key, n in self._numbers.items() if readings.get(key) is not self._readings[n]}
        for number in gone:
            del self._numbers[self._readings.pop(number).entry.key]
        self._index.remove(gone)
        for pair in [pair for pair in self._links if not gone.isdisjoint(pair)]:
            del self._links[pair]
            self._unlinked.update(pair)  # its next best neighbour may matter now
        self._unlinked -= gone
        fresh = [reading for key, reading in readings.items() if key not in self._numbers]
        for reading in sorted(fresh, key=lambda reading: reading.entry.created):
            number = self._numbers[reading.entry.key] = next(self._counter)
            self._readings[number] = reading
            self._index.add(number, reading.terms)
            self._unlinked.add(number)
        compared: set[tuple[int, int]] = set()
        for number in sorted(self._unlinked):
            for other in self._index.nearest(self._readings[number].terms, COMPARED, number):
                pair = min(number, other), max(number, other)
                if pair not in compared:
                    compared.add(pair)
                    self._link(pair)
            self._unlinked.discard(number)
            if tick:
                tick()

    def _link(self, pair: tuple[int, int]) -> None:
        readings = [self._readings[number] for number in pair]
        one, other = sorted((reading.entry for reading in readings), key=lambda e: e.created)
        link = self._compare(one, other)
        if other.created - one.created < _SAME_MOMENT and link.duplicate < link.outdated:
            reverse = self._compare(other, one)
            doubt = 1 if one.created == other.created else _CLEARLY
            link = reverse if doubt * (1 - reverse.outdated) < 1 - link.outdated else link
        least = _AMID_WORK if any(reading.working for reading in readings) else _WORTH_NOTING
        if max(link.duplicate, link.outdated) >= least:
            self._links[pair] = link

    def _compare(self, earlier: Entry, later: Entry) -> Link:
        if is_copy(earlier, later):
            return Link(earlier.key, later.key, 1.0, 0.0)
        old, new = self.profile(text_of(earlier)), self.profile(text_of(later))
        if _one_holds_the_other(earlier, later) and not _qualifies(old, new):
            return Link(earlier.key, later.key, _HELD, 0.0)
        return Link(earlier.key, later.key, *chances(old, new, self._index.weigh, self._model))


def _one_holds_the_other(one: Entry, other: Entry) -> bool:
    part, whole = sorted((one, other), key=lambda entry: len(entry.body))
    return len(part.body) >= _TELLING and holds(whole, part)


def _qualifies(earlier: Profile, later: Profile) -> bool:
    """What surrounds the text that they share denies it, or says that it is about another thing."""
    denied = (earlier.negated ^ later.negated) & earlier.terms & later.terms
    return bool(denied or swaps(earlier, later) or later.changes > earlier.changes)
