"""A query, as the words of a command line."""

from collections.abc import Sequence

from msgspec import Struct

from loresift.entry import Entry
from loresift.project import Project
from loresift.reason import Refusal
from loresift_tui.cli.output import note, on_terminal
from loresift_tui.cli.progress import progress
from loresift_tui.i18n import _


class Matches(Struct, frozen=True):
    entries: Sequence[Entry]
    total: int
    hidden: int = 0
    scores: Sequence[float] = ()


def find(
    project: Project, words: Sequence[str], limit: int | None = None, *, guess: bool = False
) -> Matches:
    """Without `guess`, only entries that have every word as spelt: a script can act on those."""
    if not words:
        entries = project.entries()
        return Matches(entries[:limit], len(entries))
    query = " ".join(words)
    with progress(_("Searching")):
        results = project.finder.search(query, limit) if guess else project.finder.narrow(query)
    if results.problems:
        raise Refusal.because(results.problems[0])
    hits = results.hits[:limit]
    scores = [hit.score for hit in hits] if guess else []
    return Matches([hit.entry for hit in hits], results.total, results.hidden, scores)


def note_what_is_missing(project: Project, matches: Matches) -> None:
    """For a person at a terminal, after the table."""
    parts = []
    if not any(store.entries for store in project.stores):
        parts.append(_("No memories yet. Try: loresift add TEXT"))
    elif not matches.total:
        parts.append(_("Nothing matches"))
    if more := matches.total - len(matches.entries):
        parts.append(_("{count:,} more with a higher --limit").format(count=more))
    if matches.hidden:
        parts.append(_("{count:,} hidden by filters").format(count=matches.hidden))
    if parts and on_terminal():
        note(" · ".join(parts))
