"""What can be wrong with a lore store besides its files."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from loresift.change import Change, replace_file
from loresift.entry import SUPERSEDED
from loresift.reason import Refusal, why
from loresift.report import Diagnosis, Severity
from loresift.selection import Ask
from loresift.sources.lines import line_end
from loresift.sources.lore import index_file
from loresift.sources.lore.entry_file import UNCLEAR_TIME
from loresift.sources.lore.injection import is_eligible
from loresift.sources.lore.snapshot import LoreSnapshot
from loresift.storage import files
from loresift.storage.git import ask_git
lazy from loresift.sources.lore.source import LoreSource

# The first line opens only the root's .dsh again, so that any deeper one stays ignored.
_CURE = ("!/.dsh/", ".dsh/*", "!.dsh/lore/", "!.dsh/lore/**", ".dsh/lore/entries/*.tmp")
_WHOLE_DSH = re.compile(r"(?:\*\*)?/?\.dsh[/*]*\s*")


def check(source: LoreSource, snapshot: LoreSnapshot, ask: Ask) -> Iterator[Diagnosis]:
    for problem in snapshot.settings.ignored:
        yield Diagnosis(source.key, "warning", problem.path, problem.reason)
    if snapshot.unreadable or not snapshot.exists:
        return
    for entry in snapshot.entries.values():
        if entry.status == SUPERSEDED and not entry.superseded_by:
            reason = why("lore.no-successor", id=entry.id)
            yield Diagnosis(source.key, "warning", entry.path, reason, (entry.id,))
    yield from _misplaced(source)
    yield from _unclear_times(source, snapshot)
    yield from _crowded_pins(source, snapshot, ask)
    yield from _ignored_by_git(source)
    try:
        yield from _stale_index(source, snapshot)
    except Refusal as refusal:
        yield Diagnosis(source.key, "warning", str(source.path / index_file.NAME), refusal.reason)


def _misplaced(source: LoreSource) -> Iterator[Diagnosis]:
    found = (*source.path.glob("*--??????.md"), *source.entries_dir.glob("*/*--??????.md"))
    if paths := sorted(map(str, found)):
        reason = why("lore.misplaced", folder=str(source.entries_dir), paths=paths)
        yield Diagnosis(source.key, "warning", paths[0], reason)


def _unclear_times(source: LoreSource, snapshot: LoreSnapshot) -> Iterator[Diagnosis]:
    if entries := [entry for entry in snapshot.entries.values() if UNCLEAR_TIME in entry.extra]:
        ids = tuple(entry.id for entry in entries)
        reason = why("lore.unclear-time", ids=ids, value=entries[0].extra[UNCLEAR_TIME])
        yield Diagnosis(source.key, "warning", entries[0].path, reason, ids)


def _crowded_pins(source: LoreSource, snapshot: LoreSnapshot, ask: Ask) -> Iterator[Diagnosis]:
    pins = [e.id for e in snapshot.entries.values() if e.pinned and is_eligible(e)]
    if not pins or not (selection := source.select(snapshot, ask)).text:
        return
    if ids := tuple(id for id in pins if id not in selection.marks):
        reason = why("lore.pins-left-out", ids=ids)
        yield Diagnosis(source.key, "warning", str(source.path), reason, ids)


def _stale_index(source: LoreSource, snapshot: LoreSnapshot) -> Iterator[Diagnosis]:
    path, data = source.read_index()
    rebuilt = source.index.render(snapshot.entries.values()).decode()
    if data is None:
        if snapshot.entries:
            fix = (replace_file(source.key, path, None, rebuilt),)
            yield Diagnosis(source.key, "note", str(path), why("lore.no-index"), (), fix)
        return
    text = data.decode("utf-8", "surrogateescape")
    if not index_file.is_current(text, rebuilt, snapshot.entries):
        fix = (replace_file(source.key, path, text, rebuilt),)
        yield Diagnosis(source.key, "warning", str(path), why("lore.stale-index"), (), fix)


def _ignored_by_git(source: LoreSource) -> Iterator[Diagnosis]:
    root = source.root
    if root is None or not (rule := _ignore_rule(root, source.entries_dir / "note--000000.md")):
        return
    name, line, pattern = rule
    path = os.path.normpath(root / name)
    reason = why("lore.git-ignored", path=path, line=int(line), pattern=pattern)
    if not _WHOLE_DSH.fullmatch(pattern):
        # A rule that names the store itself is meant.
        severity: Severity = "note" if source.path.name in pattern else "warning"
        yield Diagnosis(source.key, severity, path, reason)
    else:
        curable = name == ".gitignore" and source.path == root / ".dsh/lore"
        fix = _cure(source.key, root / name) if curable else ()
        yield Diagnosis(source.key, "warning", path, reason, (), fix)


def _ignore_rule(root: Path, path: Path) -> tuple[str, str, str] | None:
    """The file, line and pattern by which git ignores a path. None also if git can't tell."""
    command = ("check-ignore", "--no-index", "--verbose", "-z", "--stdin")
    match (ask_git(root, *command, input=str(path)) or "").split("\0"):
        case [name, line, pattern, *_] if not pattern.startswith("!"):
            return name, line, pattern
    return None


def _cure(store: str, path: Path) -> tuple[Change, ...]:
    try:
        text = files.read_text(path) or ""
    except Refusal:
        return ()
    end = line_end(text)
    cured = text + ("" if text.endswith("\n") else end) + "".join(line + end for line in _CURE)
    return (replace_file(store, path, text, cured),)
