"""The plugin's log of compactions, and what each one gave the store."""

from msgspec import Struct

from loresift.sources.atoms.layout import log_rows
from loresift.sources.javascript import integer
from loresift.units import parse_time

FAILED_WRITES = ("store-write-failed", "too-many-pending-writes")
FAILURES = (*FAILED_WRITES, "no-extractable-statements", "empty-summary")
"""The skip reasons that mean a summary's knowledge was lost."""
_ROWS = 500


class Compaction(Struct, frozen=True):
    id: str
    time: int | None
    turn: int | None
    added: int
    reinforced: int
    statements_skipped: int
    skip_reason: str | None
    """None if it added atoms. One that only reinforced some is `unknown` to the plugin."""


def compactions(data: bytes | None) -> list[Compaction]:
    """Oldest first."""
    found = []
    for row in log_rows(data, _ROWS):
        if isinstance(id := row.get("compactionId"), str):
            added, reinforced, skipped = (
                integer(row.get(key)) or 0
                for key in ("atomsAdded", "atomsUpdated", "statementsSkipped")
            )
            reason = None if added > 0 else str(row.get("skipReason") or "unknown")
            time, turn = parse_time(str(row.get("at"))), integer(row.get("turn"))
            found.append(Compaction(id, time, turn, added, reinforced, skipped, reason))
    return found
