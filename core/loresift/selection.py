"""What an agent is told, and why."""

from collections.abc import Callable, Mapping
from typing import Literal

from msgspec import Struct

from loresift.entry import Entry
from loresift.reason import Reason
from loresift.units import Unit

type Injection = Literal["full", "partial", "on-demand", "none"]

HOST_CAPS: Mapping[str, int | None] = {"claude": 10_000, "dsh": 64_000, "codex": None}
"""The most UTF-16 units that each host takes from a hook, tightest first."""


class Ask(Struct, frozen=True):
    """All that a selection depends on, besides the store's snapshot."""

    now: int
    host: str | None = None
    """The host that loresift injects for. None when the format's own program does it."""
    request: str | None = None
    budget: int | None = None
    """A budget to try in place of the store's own."""
    scratch: tuple[Entry, ...] = ()
    """One agent session's notes, which share the budget."""
    picked: tuple[str, ...] | None = None
    """A router's choice among the ids of `Selection.shortlist`."""

    @property
    def cap(self) -> int | None:
        return HOST_CAPS[self.host] if self.host else None


class Explanation(Struct, frozen=True):
    reason: Reason
    cost: int
    """What the entry takes, or would take, in the selection's unit."""
    sees: str | None = None
    """The exact text that stands for the entry, where that is not simply all of it."""
    score: float | None = None


class Selection(Struct, frozen=True):
    ids: tuple[str, ...]
    """In the order chosen."""
    marks: Mapping[str, Injection]
    """Entries that are absent here are not injected."""
    text: str
    used: int
    budget: int
    unit: Unit
    exact: bool
    explain: Callable[[Entry], Explanation]
    """Worked out on demand, as a store can hold 100,000 entries."""
    notes: tuple[Reason, ...] = ()
    beyond: str = ""
    """For a format that cuts a document: the text after the cut."""
    shortlist: tuple[str, ...] = ()
    """The ids that a router should choose among, when the format would ask one."""

    def mark(self, entry: Entry) -> Injection:
        return self.marks.get(entry.id, "none")


class Move(Struct, frozen=True):
    """An entry whose place in the context differs between two selections."""

    entry: Entry
    before: Injection
    after: Injection

    @property
    def gained(self) -> bool:
        order = ("none", "on-demand", "partial", "full")
        return order.index(self.after) > order.index(self.before)
