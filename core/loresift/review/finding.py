"""What a review hands to a front end."""

from typing import Literal

from msgspec import Struct

from loresift.change import Change
from loresift.entry import Draft, Entry
from loresift.reason import Reason

REASONS = (
    "secret",
    "injection",
    "returned",
    "outdated",
    "dead-ref",
    "restated",
    "duplicate",
    "fragment",
    "chatter",
    "transient",
    "generic",
)
"""Worst first."""

HARMFUL = REASONS[:2]

type Suggestion = Literal["forget", "retire", "merge", "supersede", "fix-ref", "redact"]


class Finding(Struct, frozen=True):
    """The one thing most wrong with an entry."""

    entry: Entry
    reason: str
    sure: bool
    """It can be accepted unseen."""
    evidence: Reason
    suggestion: Suggestion = "forget"
    score: float = 1.0
    """How likely it is to be right, from 0 to 1."""
    of: Entry | None = None
    """The entry that it repeats, or the one that replaces it."""
    cluster: str = ""
    """The same for all the duplicates of one entry."""
    renames: tuple[tuple[str, str], ...] = ()
    """For `fix-ref`: each path that is gone, and where it went."""

    @property
    def batch(self) -> str | None:
        """The compaction, or else the agent session, that wrote the entry."""
        return self.entry.extra.get("compaction") or self.entry.session


class Bulk(Struct, frozen=True):
    taken: tuple[Finding, ...]
    held: tuple[tuple[Finding, Reason], ...]
    """Those that the user has to add, and why."""


class Redaction(Struct, frozen=True):
    changes: tuple[Change, ...]
    remains: tuple[Reason, ...]
    """Where copies may remain."""


class Arrival(Struct, frozen=True):
    """An entry that an agent has added or changed since the last review."""

    entry: Entry
    changed: bool = False
    before: str | None = None
    """Its earlier `text_of`, with secrets masked. None if it is new, or that copy was erased."""


def text_of(memory: Entry | Draft) -> str:
    """Title and body as one text. A title that only repeats the body's opening is left out."""
    title, body = memory.title.strip(), memory.body.strip()
    return body if body.startswith(title.rstrip("….")) else f"{title}\n{body}".rstrip()
