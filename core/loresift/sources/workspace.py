"""What a format keeps beside its entries: the project's state, and the repository's documents.

Nothing here writes. A method that stands for a write returns the change, which
`Workspaces.save` puts through the one write path, so that it can be undone like any other.
Reading methods go to the disk and may run git: call them off the UI thread. All raise `Refusal`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal

from msgspec import Struct

from loresift.change import SetRecord
from loresift.entry import Entry
from loresift.fields import Field
from loresift.reason import Reason
from loresift.report import Diagnosis
from loresift.selection import Ask
lazy from loresift.sources.base import AnySource

type Item = Mapping[str, str]
"""One task, step or blocker, by field name. Empty fields are absent."""


class Section(Struct, frozen=True):
    """A part of the state, from which a form, an option or a tool's schema follows."""

    name: str
    fields: tuple[Field, ...]
    """What can be typed. The first is the item's main text."""
    many: bool
    """It is a list. Otherwise it holds one item or none."""


class Revision(Struct, frozen=True):
    """One row of the state's journal, which says what changed but not to what."""

    number: int
    time: int | None
    sections: tuple[str, ...]
    source: str
    """What made it, in the format's own word."""
    session: str | None


class Handoff(Struct, frozen=True):
    revision: Revision
    summary: str | None
    """None if a later update has overwritten it."""


class State(Struct, frozen=True):
    exists: bool
    """False until the first write, which starts it."""
    revision: int
    updated: int | None
    items: Mapping[str, tuple[Item, ...]]
    """By section. An item may hold more than its fields, such as when it began."""
    handoff: Handoff | None
    """The latest."""
    journal: tuple[Revision, ...]
    """Newest first."""


class Freshness(Struct, frozen=True):
    """Whether git has moved on since the state was last stamped with it."""

    verdict: Literal["fresh", "advanced", "branch-changed", "unknown"]
    reason: Reason


class Part(Struct, frozen=True):
    name: str
    text: str
    cost: int
    """In tokens."""
    kept: bool


class Baseline(Struct, frozen=True):
    """The block about the project that an agent is given when a session starts."""

    text: str
    """Empty if none is sent. For a host that loresift serves, it is framed and sanitised."""
    tier: str
    parts: tuple[Part, ...]
    """In order of priority, with those that the budget drops."""
    used: int
    budget: int
    notes: tuple[Reason, ...] = ()


class Heading(Struct, frozen=True):
    level: int
    title: str
    line: int
    """In the document's body, from 0."""


def section_under(heading: Heading, headings: Sequence[Heading], body: str) -> str:
    """From a heading to the next of the same or a higher level."""
    ends = (h.line for h in headings if h.line > heading.line and h.level <= heading.level)
    return "\n".join(body.split("\n")[heading.line : next(ends, None)]).rstrip()


def split_at(body: str, starts: Sequence[int]) -> Iterator[str]:
    """What comes before the first of these lines, then what runs from each to the next."""
    lines = body.split("\n")
    return ("\n".join(lines[start:end]) for start, end in pairwise([0, *starts, len(lines)]))


class Passage(Struct, frozen=True):
    """A document, or one section of it. The text is as untrusted as a memory's."""

    document: Entry
    headings: tuple[Heading, ...]
    """Of the whole document."""
    text: str
    is_cut: bool


class Proposal(Struct, frozen=True):
    path: str
    """From the project's root."""
    change: SetRecord


class Workspace(ABC):
    """Constructing one reads nothing."""

    source: AnySource
    sections: Sequence[Section]
    """In the order to show them."""
    note: Section
    """What is typed for a handoff: its summary, then how that was verified."""

    @abstractmethod
    def has_state(self) -> bool:
        """Whether there is state to show, readable or not. Quick enough for the first frame."""

    @abstractmethod
    def state(self) -> State:
        """Refused if it can't be read. It is then never written."""

    @abstractmethod
    def freshness(self) -> Freshness: ...

    @abstractmethod
    def stamp(self) -> str:
        """Changes with the state, and with git's branch or commit. Quick enough for each prompt."""

    @abstractmethod
    def baseline(self, ask: Ask, beside: int = 0) -> Baseline:
        """Uses `ask.host`, and `ask.budget` in place of the format's own.

        `beside` is how much of the host's cap the text sent with it takes.
        """

    @abstractmethod
    def replace(self, section: str, items: Sequence[Item], revision: int | None) -> SetRecord:
        """Make a section hold exactly these items: an edit, a removal or a new order.

        If the state is no longer at `revision`, saving is refused with `record.conflict`.
        """

    @abstractmethod
    def update(self, patch: Mapping[str, Any], revision: int | None = None) -> SetRecord:
        """Merge a patch into whatever is stored when it is saved.

        By section name: for a single item, the fields to set (None clears a field, or the whole
        item); for a list, the items to append. Bare text stands for an item's main field. The
        key `remove` lists `{"field": section, "match": text}`, each deleting every item whose
        main text contains `match`.
        """

    @abstractmethod
    def hand_off(
        self,
        summary: str,
        verified_by: str | None = None,
        patch: Mapping[str, Any] | None = None,
        revision: int | None = None,
    ) -> SetRecord:
        """An update that leaves a note for the next session and stamps the state with git."""

    @abstractmethod
    def documents(self) -> AnySource | None:
        """A read-only source, not yet loaded. None without a checkout.

        An entry's id and only ref are its path from the project's root.
        """

    @abstractmethod
    def outline(self, document: Entry) -> Sequence[Heading]:
        """It reads nothing."""

    @abstractmethod
    def read(self, path: str, section: str | None = None, *, bounded: bool = False) -> Passage:
        """Any Markdown file inside the project. `bounded` cuts it to what an agent may be sent."""

    @abstractmethod
    def propose(self, title: str, body: str, path: str | None = None) -> Proposal:
        """Create a proposal, named by date and title unless `path` is given.

        No document is ever rewritten: protected, existing and outside paths are refused.
        """

    @abstractmethod
    def check(self) -> Sequence[Diagnosis]:
        """The documents and the import rules. The source's own `check` includes these."""
