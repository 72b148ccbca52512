"""Keeps the index of some stores in step with their snapshots."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from contextlib import ExitStack
from operator import is_

from loresift.entry import Entry
from loresift.search.corpus import Corpus, Part
from loresift.search.postings import precedence
from loresift.search.shard import Advance, Shard
from loresift.search.shelf import Shelf
from loresift.sources.base import Snapshot
from loresift.storage.folder import Progress
from loresift.stores.store import Store

MOST_LOOSE = 500
"""So many entries are indexed in memory in a blink, and need nothing on disk."""
_SMALLEST_SHARD = 40


class Indexer:
    """What no store has on disk, such as all of a small store, is pooled in memory."""

    def __init__(self) -> None:
        self._shelves: dict[str, Shelf] = {}
        self._pool: Shard | None = None
        """Kept across changes, when there are too many small stores to index them again."""
        self._snapshots: Sequence[Snapshot] | None = None
        self._busy, self._building = threading.Lock(), threading.Event()
        self.corpus = Corpus(())
        """As of the last catching up."""

    def ready(self, stores: Sequence[Store]) -> Corpus | None:
        """The up-to-date index, unless that means waiting for a build."""
        while not self._busy.acquire(timeout=0.005):
            if self._building.is_set():
                return None
        try:
            if self._is_current(stores):
                return self.corpus
            self._follow(stores)
            parts, loose = self._indexed()
            return self._finish(parts, loose) if len(loose) <= MOST_LOOSE else None
        finally:
            self._busy.release()

    def catch_up(self, stores: Sequence[Store], progress: Progress | None = None) -> Corpus:
        with self._busy:
            if self._is_current(stores):
                return self.corpus
            self._follow(stores)
            parts, loose = self._indexed()
            if len(loose) > MOST_LOOSE:
                self._building.set()
                try:
                    self._build(stores, _counter(progress, len(loose)))
                finally:
                    self._building.clear()
                parts, loose = self._indexed()
            return self._finish(parts, loose)

    def _is_current(self, stores: Sequence[Store]) -> bool:
        known = self._snapshots
        return (
            known is not None
            and len(known) == len(stores)
            and all(map(is_, known, (store.snapshot for store in stores)))
            and not any(part.shard.is_damaged() for part in self.corpus.parts)
        )

    def _follow(self, stores: Sequence[Store]) -> None:
        self._snapshots = None
        self._shelves = {
            store.key: self._shelves.get(store.key) or Shelf(store.source.cache_dir / "search")
            for store in stores
        }
        for store in stores:
            self._shelves[store.key].follow(store.snapshot)

    def _build(self, stores: Sequence[Store], advance: Advance) -> None:
        with ExitStack() as stack:
            # A redaction deletes the cache. As the sites are made before the snapshots are read,
            # it is either in those or takes the sites away: no secret gets back on disk.
            sites = {}
            for store in stores:
                if len((shelf := self._shelves[store.key]).loose) >= _SMALLEST_SHARD:
                    with store.busy:
                        sites[shelf] = stack.enter_context(shelf.building_site())
            self._follow(stores)
            for shelf, site in sites.items():
                shelf.shelve(site, advance)
        self._pool = None
        if len(loose := self._indexed()[1]) > MOST_LOOSE:
            self._pool = _pooled(loose, advance).shard

    def _indexed(self) -> tuple[list[Part], dict[int, Entry]]:
        """The parts that there are, and the entries in none of them."""
        shelves = self._shelves.items()
        parts = [part for _, shelf in shelves for part in shelf.parts]
        loose = {
            hash((key, mark)): entry
            for key, shelf in shelves
            for mark, entry in shelf.loose.items()
        }
        if self._pool and (pooled := Part.taking(self._pool, loose)):
            parts.append(pooled)
        return parts, loose

    def _finish(self, parts: list[Part], loose: dict[int, Entry]) -> Corpus:
        self.corpus = Corpus([*parts, _pooled(loose, lambda _: None)] if loose else parts)
        self._snapshots = [shelf.snapshot for shelf in self._shelves.values()]
        return self.corpus


def _pooled(loose: dict[int, Entry], advance: Advance) -> Part:
    ordered = sorted(loose.items(), key=lambda item: precedence(item[1]))
    return Part(Shard.in_memory(ordered, advance), [entry for _, entry in ordered])


def _counter(progress: Progress | None, total: int) -> Advance:
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done = min(done + count, total)
        if progress:
            progress(done, total)

    return advance
