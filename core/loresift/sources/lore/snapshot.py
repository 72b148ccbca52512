"""A lore store as loaded."""

import os
import re
from collections.abc import Collection, Iterable

from loresift.entry import ACTIVE, SUPERSEDED, Entry
from loresift.reason import Problem, why
from loresift.sources.base import Snapshot
from loresift.sources.lore.settings import LoreSettings

ID = re.compile("[0-9a-z]{6}")
STALE = "stale"
STATUSES = (ACTIVE, STALE, SUPERSEDED)
MAX_REFS = 5


class LoreSnapshot(Snapshot, frozen=True, kw_only=True):
    """`entries` are in `rank` order."""

    settings: LoreSettings
    has_root: bool


def rank(entry: Entry) -> tuple[bool, int, str]:
    return not entry.pinned, -entry.updated, entry.id


def by_id(ranked: Collection[Entry]) -> tuple[dict[str, Entry], list[Problem]]:
    """Of files that share an id, the one named after it counts."""
    unique = {entry.id: entry for entry in ranked}
    if len(unique) == len(ranked):
        return unique, []
    winners = {entry.id: entry for entry in sorted(ranked, key=_claim, reverse=True)}
    losers = [entry for entry in ranked if winners[entry.id] is not entry]
    return {e.id: e for e in ranked if winners[e.id] is e}, list(_clashes(losers, winners))


def _claim(entry: Entry) -> tuple[bool, int, str]:
    return not entry.path.endswith(f"--{entry.id}.md"), len(entry.path), entry.path


def _clashes(losers: Iterable[Entry], winners: dict[str, Entry]) -> Iterable[Problem]:
    for entry in losers:
        other = os.path.basename(winners[entry.id].path)
        yield Problem(entry.path, why("lore.same-id", path=entry.path, id=entry.id, other=other))
