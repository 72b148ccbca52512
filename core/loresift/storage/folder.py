"""A folder of one-entry files, parsed once and kept in step with the disk."""

import os
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from loresift.entry import Entry
from loresift.reason import Problem, Refusal, why
from loresift.storage import cache, files

type Progress = Callable[[int, int], None]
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

        The cache is kept in `order`, so that a recalled store needs no sorting.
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

    def in_order(self) -> Collection[Entry]:
        if self._order is None or not self._scanned:
            return self.entries.values()
        return sorted(self.entries.values(), key=self._order)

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
        listed: dict[str, os.DirEntry[str]] = {}
        unlisted: dict[str, Problem] = {}
        self._list("", listed, unlisted)
        known = self._signatures
        gone = (known.keys() - listed.keys()) | (self.problems.keys() - listed.keys())
        if touched is not None and not first:
            named = self._names(touched)
            listed = {n: item for n, item in listed.items() if n in named or not known.get(n)}
        stale = self._stale(listed)

        changed = False
        for name in gone - unlisted.keys():
            changed |= self._put(name, None)
        for name, problem in unlisted.items():
            changed |= self._put(name, problem)
        for done, name in enumerate(stale):
            if progress and done % _PROGRESS_EVERY == 0:
                progress(done, len(stale))
            changed |= self._read(name, listed[name])
        # A few stale files cost less to parse again than a large cache costs to write.
        if first and self._unsaved > len(self.entries) // 2000:
            self._save()
        return changed

    def _names(self, paths: Collection[str]) -> set[str]:
        return {path.removeprefix(self._prefix).replace(os.sep, "/") for path in paths}

    def _list(
        self, under: str, listed: dict[str, os.DirEntry[str]], unlisted: dict[str, Problem]
    ) -> None:
        try:
            with os.scandir(self._prefix + under) as listing:
                items = {under + item.name: item for item in listing}
        except FileNotFoundError, NotADirectoryError:
            return
        except OSError as error:
            if not under:
                raise
            path = self.path(under)
            unlisted[under] = Problem(path, why("file.unreadable", path=path, cause=error.strerror))
            return
        for name in [name for name in items if name not in self._signatures]:
            if not items[name].is_dir(follow_symlinks=False):
                if not self._wanted(name):
                    del items[name]
                continue
            path = items.pop(name).path
            if self._descend(name) and name.count("/") < MAX_DEPTH:
                self._list(name + "/", listed, unlisted)
            elif self._descend(name):
                unlisted[name] = Problem(path, why("file.too-deep", path=path, limit=MAX_DEPTH))
        listed |= items

    def _stale(self, listed: dict[str, os.DirEntry[str]]) -> list[str]:
        """A link always is, as its target's signature is kept: the approval can change."""
        known, now, stale = self._signatures, time.time_ns(), []
        for name, item in listed.items():
            try:
                # Not `item.stat()`, which is kept in memory, and has no inode on Windows.
                old = known.get(name)
                if not old or cache.signature(os.lstat(item.path), now) != old:
                    stale.append(name)
            except OSError:
                stale.append(name)
        return stale

    def _read(self, name: str, item: os.DirEntry[str]) -> bool:
        now = time.time_ns()
        try:
            if item.is_symlink():
                self._check_link(Path(item.path))
            if (found := files.read_with_status(item.path)) is None:
                if item.is_symlink():
                    raise Refusal("link.broken", path=item.path)
                return self._put(name, None)
            changed = self._put(name, self._parse(name, *found))
        except Refusal as refusal:
            return self._put(name, refusal.problem(item.path))
        except OSError as error:
            reason = why("file.unreadable", path=item.path, cause=error.strerror)
            return self._put(name, Problem(item.path, reason))
        self._signatures[name] = cache.signature(found[1], now)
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
