"""Keeps the index of some stores in step with their snapshots."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from operator import is_

from loresift.search.corpus import Corpus, Part
from loresift.search.postings import precedence
from loresift.search.shard import Shard
from loresift.search.shelf import Shelf
from loresift.sources.base import Snapshot
from loresift.storage.folder import Progress
from loresift.stores.store import Store

MOST_LOOSE = 500
"""So many entries are indexed in memory in a blink, and need nothing on disk."""
_SMALLEST_SHARD = 50


class Indexer:
    def __init__(self) -> None:
        self._shelves: dict[str, Shelf] = {}
        self._current: tuple[Sequence[Snapshot], Corpus] | None = None
        self._busy = threading.Lock()
        self._building = False

    @property
    def corpus(self) -> Corpus:
        """As of the last catching up."""
        return self._current[1] if self._current else Corpus(())

    def ready(self, stores: Sequence[Store]) -> Corpus | None:
        """The up-to-date index, unless that means waiting for a build."""
        while not self._busy.acquire(timeout=0.005):
            if self._building:
                return None
        try:
            snapshots = [store.snapshot for store in stores]
            if corpus := self._unchanged(snapshots):
                return corpus
            return None if self._follow(stores, snapshots) else self._assemble(snapshots)
        finally:
            self._busy.release()

    def catch_up(self, stores: Sequence[Store], progress: Progress | None = None) -> Corpus:
        with self._busy:
            snapshots = [store.snapshot for store in stores]
            if corpus := self._unchanged(snapshots):
                return corpus
            due = self._follow(stores, snapshots)
            done, total = 0, sum(len(shelf.loose) for shelf in due)

            def advance(count: int) -> None:
                nonlocal done
                done = min(done + count, total)
                if progress:
                    progress(done, total)

            self._building = bool(due)
            try:
                for shelf in due:
                    shelf.shelve(advance)
                return self._assemble(snapshots)
            finally:
                self._building = False

    def _unchanged(self, snapshots: Sequence[Snapshot]) -> Corpus | None:
        if self._current is None:
            return None
        known, corpus = self._current
        same = len(known) == len(snapshots) and all(map(is_, known, snapshots))
        return corpus if same and not any(p.shard.is_damaged() for p in corpus.parts) else None

    def _follow(self, stores: Sequence[Store], snapshots: Sequence[Snapshot]) -> list[Shelf]:
        """Returns the shelves whose loose entries are due to go on disk."""
        self._current = None
        self._shelves = {
            store.key: self._shelves.get(store.key) or Shelf(store.source.cache_dir / "search")
            for store in stores
        }
        for store, snapshot in zip(stores, snapshots, strict=True):
            self._shelves[store.key].follow(snapshot)
        due, kept = [], 0
        for shelf in sorted(self._shelves.values(), key=lambda shelf: len(shelf.loose)):
            kept += len(shelf.loose)
            if kept > MOST_LOOSE and len(shelf.loose) >= _SMALLEST_SHARD:
                due.append(shelf)
        return due

    def _assemble(self, snapshots: Sequence[Snapshot]) -> Corpus:
        shelves = self._shelves.values()
        parts = [part for shelf in shelves for part in shelf.parts]
        if loose := [item for shelf in shelves for item in shelf.loose.items()]:
            loose.sort(key=lambda item: precedence(item[1]))
            shard = Shard.in_memory(loose, lambda _: None)
            parts.append(Part(shard, [entry for _, entry in loose]))
        corpus = Corpus(parts)
        self._current = snapshots, corpus
        return corpus
