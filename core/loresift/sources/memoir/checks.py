"""What can be wrong with a memoir store: in its files, and in what it holds."""

import contextlib
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from loresift.change import Change, replace_file
from loresift.entry import ACTIVE, SUPERSEDED
from loresift.reason import Reason, Refusal, why
from loresift.report import Diagnosis, Severity
from loresift.selection import Ask
from loresift.sources.memoir import document, hot, lock, markdown, settings
from loresift.sources.memoir.block import Block
from loresift.sources.memoir.items import NOTE, WORK, normalize
from loresift.sources.memoir.languages import LANGUAGES
from loresift.sources.memoir.snapshot import MemoirSnapshot
from loresift.sources.memoir.store_file import StoreFile, siblings
from loresift.storage import files
lazy from loresift.sources.memoir.source import MemoirSource

_NEAR_LIMIT = 0.9


def check(source: MemoirSource, snapshot: MemoirSnapshot, ask: Ask) -> list[Diagnosis]:
    return list(_Checkup(source, snapshot, ask).findings())


class _Checkup:
    def __init__(self, source: MemoirSource, snapshot: MemoirSnapshot, ask: Ask) -> None:
        self._source, self._snapshot, self._ask = source, snapshot, ask
        self._path = source.path

    def findings(self) -> Iterator[Diagnosis]:
        checks = [self._set_aside, self._lock, self._leftovers, self._settings, self._view]
        if self._snapshot.bucket:
            checks += self._size, self._untidy, self._ids, self._links, self._oversized, self._pins
        for check in checks:
            # A file that can't be read is among the snapshot's problems already.
            with contextlib.suppress(Refusal, OSError):
                yield from check()

    def _set_aside(self) -> Iterator[Diagnosis]:
        reported = {problem.path for problem in self._snapshot.problems}
        for path in siblings(self._path, "corrupt"):
            if str(path) not in reported:
                yield self._found("warning", why("memoir.set-aside", path=str(path)), path)

    def _lock(self) -> Iterator[Diagnosis]:
        path = lock.lock_path(self._path)
        content = lock.read_lock(path)
        if content is None:
            return
        owner = lock.owner(content)
        if lock.is_stale(content) or (owner is None and _is_old(path)):
            # Nothing ever reclaims a lock that names no owner.
            severity: Severity = "warning" if owner else "error"
            reason = why("doctor.dead-lock", path=str(path), since=_modified(path))
            yield self._found(severity, reason, path, fix=self._rewrite(path, content, None))
        elif owner and _is_old(path):
            reason = why("memoir.old-lock", path=str(path), pid=str(owner[0]))
            yield self._found("warning", reason, path)

    def _leftovers(self) -> Iterator[Diagnosis]:
        """The doctor finds the store's own; a failed one, though, may hold a lost entry."""
        for path in siblings(self._path, "tmp"):
            if path.suffix == ".failed":
                yield self._found("warning", why("memoir.failed-write", path=str(path)), path)
        view = self._source.view
        for path in filter(_is_old, siblings(view.path, "tmp") if view else ()):
            fix = () if path.is_symlink() else self._rewrite(path, files.read_bytes(path), None)
            yield self._found("warning", why("doctor.leftovers", paths=[str(path)]), path, fix=fix)

    def _settings(self) -> Iterator[Diagnosis]:
        in_force, fix = self._snapshot.settings, tuple[Change, ...]()
        if in_force.ignored:
            path = in_force.path
            with contextlib.suppress(Refusal):
                data = files.read_bytes(path) or b""
                repaired = settings.repaired(data, path)
                settings.applied(repaired, path, in_force.from_profile)
                fix = self._rewrite(path, data, repaired)
            reason = why("memoir.settings-ignored", path=str(path), cause=in_force.ignored)
            yield self._found("warning", reason, path, fix=fix)
        elif self._snapshot.items and not in_force["announceToAgent"]:
            yield self._found("note", why("memoir.off"), in_force.path)

    def _view(self) -> Iterator[Diagnosis]:
        view, snapshot = self._source.view, self._snapshot
        if view is None or snapshot.unreadable:
            return
        if snapshot.strays:
            # No fix: text from a clone should reach an agent only once a person has seen it.
            reason = why("memoir.strays", count=len(snapshot.strays))
            yield self._found("warning", reason, view.path, ids=tuple(snapshot.strays))
        if snapshot.bucket and (data := view.data()) is not None:
            page = view.page(data, snapshot.bucket)
            if count := markdown.absent(data.decode(), snapshot.items.values()):
                rebuilt = view.render(page, snapshot.bucket, snapshot.settings["language"])
                reason = why("memoir.view-stale", path=str(view.path), count=count)
                fix = self._rewrite(view.path, data, rebuilt)
                yield self._found("warning", reason, view.path, fix=fix)

    def _size(self) -> Iterator[Diagnosis]:
        size, limit = self._path.stat().st_size, files.MAX_STORE_BYTES
        if size > _NEAR_LIMIT * limit:
            yield self._found("warning", why("memoir.near-limit", size=size, limit=limit))

    def _untidy(self) -> Iterator[Diagnosis]:
        if lost := self._source.file.work_out(_losses).get(self._source.project_key):
            keys = sorted(set().union(*lost))
            yield self._found("warning", why("memoir.untidy", count=len(lost), keys=keys))

    def _ids(self) -> Iterator[Diagnosis]:
        shared, items = self._source.file.work_out(_shared_ids), self._snapshot.items
        if ids := tuple(id for id, item in items.items() if item["id"] in shared):
            repeated = sorted({items[id]["id"] for id in ids})
            yield self._found("warning", why("memoir.same-id", ids=repeated), ids=ids)

    def _links(self) -> Iterator[Diagnosis]:
        entries = self._snapshot.entries.values()
        if ids := tuple(e.id for e in entries if e.status == SUPERSEDED and not e.superseded_by):
            yield self._found("note", why("memoir.no-successor", ids=ids), ids=ids)

    def _oversized(self) -> Iterator[Diagnosis]:
        in_force = self._snapshot.settings
        limit = in_force["hotMemoryMaxTokens"]
        alone = Block(LANGUAGES[in_force["language"]], limit)
        ids = tuple(
            id
            for id, item in self._snapshot.items.items()
            if item["status"] == ACTIVE
            and item["section"] != NOTE
            and not alone.fits(item["section"], alone.line(item.get("title", ""), item["content"]))
        )
        if ids:
            yield self._found("warning", why("memoir.oversized", ids=ids, limit=limit), ids=ids)

    def _pins(self) -> Iterator[Diagnosis]:
        if not self._snapshot.settings["announceToAgent"]:
            return
        marks = hot.select(self._snapshot, self._ask).marks
        unsent = [
            entry
            for entry in self._snapshot.entries.values()
            if entry.pinned and entry.status == ACTIVE and entry.id not in marks
        ]
        if ids := tuple(entry.id for entry in unsent if entry.kind in (NOTE, WORK)):
            yield self._found("note", why("memoir.idle-pins", ids=ids), ids=ids)
        if ids := tuple(entry.id for entry in unsent if entry.kind not in (NOTE, WORK)):
            yield self._found("warning", why("memoir.pins-without-room", ids=ids), ids=ids)

    def _found(
        self,
        severity: Severity,
        reason: Reason,
        path: Path | None = None,
        *,
        ids: tuple[str, ...] = (),
        fix: tuple[Change, ...] = (),
    ) -> Diagnosis:
        return Diagnosis(self._source.key, severity, str(path or self._path), reason, ids, fix)

    def _rewrite(self, path: Path, old: bytes | None, new: bytes | None) -> tuple[Change, ...]:
        """The fix that replaces a file, unless that is too large to be undone."""
        if max(len(old or b""), len(new or b"")) > files.MAX_NOTE_BYTES:
            return ()
        before, after = (
            None if d is None else d.decode("utf-8", "surrogateescape") for d in (old, new)
        )
        return (replace_file(self._source.key, path, before, after),)


def _modified(path: Path) -> int:
    return os.lstat(path).st_mtime_ns // 1_000_000


def _is_old(path: Path) -> bool:
    return lock.wall_clock() - _modified(path) > lock.STALE_AFTER


def _shared_ids(file: StoreFile) -> set[str]:
    uses = Counter(item["id"] for one in file.buckets().values() for item in one.items.values())
    return {id for id, count in uses.items() if count > 1}


def _losses(file: StoreFile) -> dict[str, list[set[str]]]:
    """By project, the lost keys of each entry that has any."""
    losses: dict[str, list[set[str]]] = {}
    for spelling, project in document.load_projects(file.read()[0] or b"", str(file.path)).items():
        if isinstance(project, dict) and isinstance(project.get("entries"), list):
            lost = (_lost_keys(raw) for raw in project["entries"] if isinstance(raw, dict))
            losses.setdefault(document.project_key(spelling), []).extend(filter(None, lost))
    return losses


def _lost_keys(raw: Mapping[str, Any]) -> set[str]:
    """The keys whose values the next write drops or resets."""
    item = normalize(raw, 0)
    return {
        key
        for key, value in raw.items()
        if value not in (None, "", [], {})
        and key != "sessionId"
        and (tuple(value) if isinstance(value, list) else value) != item.get(key)
    }
