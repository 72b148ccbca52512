"""An edit's deltas, in an order that undo can walk backwards."""

from collections.abc import Callable

from msgspec import Struct

from loresift.change import Delta, Version
from loresift.sources.claude import versions
from loresift.sources.claude.sheet import Hunk


class _Turn(Struct):
    """Changes to one entry, with no other entry's change to the index between them."""

    id: str
    before: Version | None
    hunks: list[Hunk]
    after: Version | None = None


class Ledger:
    """Entries can share a line, so one that is changed again after another gets a second delta."""

    def __init__(self, version: Callable[[str], Version | None]) -> None:
        self._version = version
        self._turns: dict[int, _Turn] = {}
        self._open: dict[str, int] = {}
        self._latest = 0

    def begin(self, id: str, *, index: bool) -> list[Hunk]:
        """Call before changing an entry. Returns the list that takes its edits to the index."""
        number = self._open.get(id)
        if number is not None and (number == self._latest or not index):
            return self._turns[number].hunks
        if number is not None and not self._turns[number].hunks:
            turn = self._turns.pop(number)
        else:
            turn = _Turn(id, self._version(id), [])
            if number is not None:
                self._turns[number].after = turn.before
        self._latest += 1
        self._turns[self._latest], self._open[id] = turn, self._latest
        return turn.hunks

    def rename(self, old: str, new: str) -> None:
        """One delta tells of the edit, under the id that the entry now has."""
        self._open[new] = number = self._open.pop(old)
        self._turns[number].id = new

    def deltas(self) -> list[Delta]:
        found = []
        for number, turn in self._turns.items():
            after = self._version(turn.id) if self._open.get(turn.id) == number else turn.after
            if delta := versions.delta(turn.id, turn.before, after, turn.hunks):
                found.append(delta)
        return found
