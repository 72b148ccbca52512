"""A folder of one-entry files, parsed once and kept in step with the disk."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

from loresift.entry import Entry
from loresift.reason import Problem, Refusal, why
from loresift.storage import cache, files

Progress = Callable[[int, int], None]
"""Told how many of how many items are done."""

MAX_DEPTH = 12
_PROGRESS_EVERY = 500


class EntryFolder:
    """Names are relative to the folder and use `/`."""

    def __init__(
        self,
        folder: Path,
        cache_file: Path,
        parse: Callable[[str, bytes, os.stat_result], Entry],
        *,
        wanted: Callable[[str], bool],
        check_link: Callable[[Path], None],
        descend: Callable[[str], bool] = lambda _: False,
        order: Callable[[Entry], Any] | None = None,
    ) -> None:
        """`parse` and `check_link` raise `Refusal`; `descend` picks the subfolders to read.

        The cache is kept in `order`, which makes sorting a recalled store nearly free.
        """
        self.entries: dict[str, Entry] = {}
        self.problems: dict[str, Problem] = {}
        self._prefix = os.path.join(folder, "")
        self._cache_file = cache_file
        self._parse, self._wanted, self._descend = parse, wanted, descend
        self._check_link, self._order = check_link, order
        self._signatures: dict[str, int] = {}
        self._recalled = self._scanned = False
        self._unsaved = 0

    def path(self, name: str) -> str:
        return self._prefix + name.replace("/", os.sep)

    def recall(self) -> bool:
        """Take the entries from the cache, unchecked. Says whether there are any."""
        if not self._recalled:
            self._recalled = True
            if kept := cache.load(self._cache_file):
                names, signatures, rows = kept
                self._signatures = dict(zip(names, signatures, strict=True))
                self.entries = dict(zip(names, cache.unpack(rows), strict=True))
        return bool(self.entries)

    def scan(
        self, touched: Collection[str] | None = None, progress: Progress | None = None
    ) -> bool:
        """Catch up with the disk, and say whether anything differs.

        Given the `touched` paths, other known files are taken to be as they were. Files that
        came or went are always noticed. Raises `OSError` if the folder can't be listed.
        """
        self.recall()
        first, self._scanned = not self._scanned, True
        suspects = None if touched is None or first else self._names(touched)
        known, now = self._signatures, time.time_ns()
        seen: set[str] = set()
        stale: list[tuple[str, os.DirEntry[str]]] = []
        unlisted: dict[str, Problem] = {}
        for name, item in self._walk("", unlisted):
            seen.add(name)
            old = known.get(name)
            if old and suspects is not None and name not in suspects:
                continue
            try:
                if old and not item.is_symlink() and cache.signature(item.stat(), now) == old:
                    continue
            except OSError:
                pass
            stale.append((name, item))

        changed = False
        for name in (known.keys() | self.problems.keys()) - seen - unlisted.keys():
            changed |= self._put(name, None)
        for name, problem in unlisted.items():
            changed |= self._put(name, problem)
        for done, (name, item) in enumerate(stale):
            if progress and done % _PROGRESS_EVERY == 0:
                progress(done, len(stale))
            changed |= self._read(name, item)
        # A few stale files cost less to parse again than a large cache costs to write.
        if first and self._unsaved > len(self.entries) // 2000:
            self._save()
        return changed

    def _names(self, paths: Collection[str]) -> set[str]:
        return {path.removeprefix(self._prefix).replace(os.sep, "/") for path in paths}

    def _walk(
        self, under: str, unlisted: dict[str, Problem]
    ) -> Iterator[tuple[str, os.DirEntry[str]]]:
        try:
            with os.scandir(self._prefix + under) as listing:
                items = list(listing)
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            if not under:
                raise
            path = self.path(under)
            unlisted[under] = Problem(path, why("file.unreadable", path=path, cause=error.strerror))
            return
        for item in items:
            name = under + item.name
            if item.is_dir(follow_symlinks=False):
                if not self._descend(name):
                    continue
                if name.count("/") < MAX_DEPTH:
                    yield from self._walk(name + "/", unlisted)
                else:
                    reason = why("file.too-deep", path=item.path, limit=MAX_DEPTH)
                    unlisted[name] = Problem(item.path, reason)
            elif self._wanted(name):
                yield name, item

    def _read(self, name: str, item: os.DirEntry[str]) -> bool:
        try:
            if item.is_symlink():
                self._check_link(Path(item.path))
            now, status = time.time_ns(), os.stat(item.path)
            data = files.read_bytes(item.path)
            if data is None:
                return self._put(name, None)
            changed = self._put(name, self._parse(name, data, status))
        except Refusal as refusal:
            return self._put(name, refusal.problem(item.path))
        except OSError as error:
            reason = why("file.unreadable", path=item.path, cause=error.strerror)
            return self._put(
                name, Problem(item.path, reason) if os.path.lexists(item.path) else None
            )
        self._signatures[name] = cache.signature(status, now)
        self._unsaved += 1
        return changed

    def _put(self, name: str, value: Entry | Problem | None) -> bool:
        if value == (self.entries.get(name) or self.problems.get(name)):
            return False
        self.problems.pop(name, None)
        if isinstance(value, Entry):
            self.entries[name] = value
            return True
        if self.entries.pop(name, None):
            self._unsaved += 1
        self._signatures.pop(name, None)
        if value:
            self.problems[name] = value
        return True

    def _save(self) -> None:
        if order := self._order:
            self.entries = dict(sorted(self.entries.items(), key=lambda item: order(item[1])))
        names = list(self.entries)
        signatures = [self._signatures[name] for name in names]
        cache.save(self._cache_file, (names, signatures, cache.pack(self.entries.values())))
        self._unsaved = 0
