"""Keeps the index of some stores in step with their snapshots."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack
from operator import is_

from loresift.entry import Entry
from loresift.search.corpus import Corpus, Part
from loresift.search.postings import precedence
from loresift.search.shard import Advance, Shard
from loresift.search.shelf import Shelf, share_out
from loresift.sources.base import Snapshot
from loresift.storage.folder import Progress
from loresift.stores.store import Store

MOST_LOOSE = 500
"""So many entries are indexed in memory in a blink, and need nothing on disk."""


class Indexer:
    def __init__(self) -> None:
        self._shelves: list[Shelf] = []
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
            return self._finish(stores) if self._follow(stores) <= MOST_LOOSE else None
        finally:
            self._busy.release()

    def catch_up(self, stores: Sequence[Store], progress: Progress | None = None) -> Corpus:
        with self._busy:
            if self._is_current(stores):
                return self.corpus
            if (loose := self._follow(stores)) > MOST_LOOSE:
                self._building.set()
                try:
                    self._build(_counter(progress, loose))
                finally:
                    self._building.clear()
            return self._finish(stores)

    def _is_current(self, stores: Sequence[Store]) -> bool:
        known = self._snapshots
        return (
            known is not None
            and len(known) == len(stores)
            and all(map(is_, known, (store.snapshot for store in stores), strict=True))
            and not any(part.shard.is_damaged() for part in self.corpus.parts)
        )

    def _follow(self, stores: Sequence[Store]) -> int:
        """Gives the number of entries that are in no shard."""
        self._snapshots = None
        known = {shelf.folder: shelf for shelf in self._shelves}
        self._shelves = []
        for folder, members in share_out(stores, MOST_LOOSE).items():
            self._shelves.append(shelf := known.get(folder) or Shelf(folder))
            shelf.stores = members
            shelf.follow()
        return sum(len(shelf.loose) for shelf in self._shelves)

    def _build(self, advance: Advance) -> None:
        with ExitStack() as stack:
            # A redaction ends by deleting the cache. As the sites are made before the snapshots
            # are read, it is either in those or takes the sites away: no secret gets back on disk.
            wanting = [shelf for shelf in self._shelves if shelf.loose]
            sites = [stack.enter_context(shelf.building_site()) for shelf in wanting]
            for shelf, site in zip(wanting, sites, strict=True):
                shelf.follow()
                shelf.shelve(site, advance)

    def _finish(self, stores: Sequence[Store]) -> Corpus:
        parts = [part for shelf in self._shelves for part in shelf.parts]
        loose = [item for shelf in self._shelves for item in shelf.loose.items()]
        self.corpus = Corpus([*parts, _in_memory(loose)] if loose else parts)
        followed = {key: seen for shelf in self._shelves for key, seen in shelf.snapshots.items()}
        self._snapshots = [followed[store.key] for store in stores]
        return self.corpus


def _in_memory(loose: list[tuple[int, Entry]]) -> Part:
    ordered = sorted(loose, key=lambda item: precedence(item[1]))
    return Part(Shard.in_memory(ordered, lambda _: None), [entry for _, entry in ordered])


def _counter(progress: Progress | None, total: int) -> Advance:
    done = 0

    def advance(count: int) -> None:
        nonlocal done
        done = min(done + count, total)
        if progress:
            progress(done, total)

    return advance
