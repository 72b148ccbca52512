"""Finds text as it is typed, by reading entries rather than the index."""

from collections.abc import Collection, Sequence
from operator import is_

from loresift.entry import Entry
from loresift.stores.store import Store

_MOST_REMEMBERED = 24

type _Answer = tuple[Collection[str], Sequence[Entry]]
"""Needles, and the entries that hold them all."""


class Scanner:
    """Remembers its last answers, so that a key more or less doesn't read every entry again."""

    def __init__(self) -> None:
        self._last: tuple[Sequence[Sequence[Entry]], Sequence[_Answer]] = (), ()

    def holding(self, stores: Sequence[Store], needles: Collection[str]) -> Sequence[Entry]:
        """The entries that hold each of the lower-case needles, in their stores' order."""
        lists = [store.ranked() for store in stores]
        if not needles:
            return [*entries for entries in lists]
        read, answers = self._last
        if len(read) != len(lists) or not all(map(is_, read, lists, strict=True)):
            answers = ()
        wider = [answer for answer in answers if _implies(needles, answer[0])]
        checked, entries = min(
            reversed(wider),
            key=lambda answer: len(answer[1]),
            default=((), self.holding(stores, ())),
        )
        for needle in sorted({*needles} - {*checked}, key=len, reverse=True):
            entries = [entry for entry in entries if holds(entry, needle)]
        self._last = lists, [*answers, (needles, entries)][-_MOST_REMEMBERED:]
        return entries


def holds(entry: Entry, needle: str) -> bool:
    if needle in entry.body:
        return True
    text = "\n".join((entry.title, entry.body, entry.id, *entry.tags, *entry.refs))
    return needle in (text.lower() if needle.islower() else text)


def _implies(needles: Collection[str], others: Collection[str]) -> bool:
    return all(any(other in needle for needle in needles) for other in others)
