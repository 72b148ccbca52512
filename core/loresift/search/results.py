"""What a search answers."""

from collections.abc import Sequence

from msgspec import Struct

from loresift.entry import Entry
from loresift.reason import Reason
from loresift.search.highlights import Highlights


class Hit(Struct, frozen=True, gc=False):
    entry: Entry
    score: float


class Results(Struct, frozen=True):
    hits: Sequence[Hit] = ()
    total: int = 0
    """How many entries match, whatever the limit."""
    hidden: int = 0
    """How many more would match without the filters, phrases and exclusions."""
    problems: tuple[Reason, ...] = ()
    ranked: bool = False
    """False if there were no words to rank by: the hits are then in their stores' order."""
    provisional: bool = False
    """A plain scan answered, as the index isn't ready. `Finder.warm` makes it so."""
    highlights: Highlights = Highlights()

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where the query matches in any text, as ordered ranges that don't overlap."""
        return self.highlights.spans(text)


class Stats(Struct, frozen=True):
    entries: int
    """How many are indexed."""
    bytes: int
    """What the index takes on disk. A small store's is only in memory."""
    last_query_ms: float | None
