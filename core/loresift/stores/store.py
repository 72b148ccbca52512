"""A source together with its latest snapshot and its journal."""

import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from loresift.entry import Entry
from loresift.fields import Field
from loresift.reason import Refusal
from loresift.selection import Ask, Selection
from loresift.sources.base import AnySource, Snapshot
from loresift.storage.cache import slug
from loresift.storage.folder import Progress
from loresift.stores.connections import served_hosts
from loresift.units import HOUR
lazy from loresift.sources.records import FileRecord, Record
lazy from loresift.storage.journal import Journal
lazy from loresift.stores.duplicates import DuplicateCheck

_NOT_LOADED = Snapshot(exists=False)


class Store:
    """Reading its snapshot never waits: a load or a write swaps in a new one when it is done."""

    def __init__(
        self, source: AnySource, own_records: Callable[[Store], Mapping[str, Record]]
    ) -> None:
        self.source = source
        self.key, self.name = source.key, source.name
        self.snapshot: Snapshot = _NOT_LOADED
        self.busy = threading.RLock()
        self.state_dir = source.env.state_dir / "stores" / slug(source.key)
        self.sessions_dir = self.state_dir / "sessions"
        """What agent sessions were sent, and the log of the runs beside them."""
        self.scratch_dir = source.env.runtime_dir / "scratch" / slug(source.key)
        self._host: str | None = None
        self._own_records = own_records
        self._selected: tuple[Snapshot, str | None, int, Selection] | None = None
        self._ranked: tuple[Snapshot, Sequence[Entry]] | None = None
        self._replaced: tuple[Snapshot, Sequence[Entry]] | None = None

    def __repr__(self) -> str:
        return f"<Store {self.key}>"

    @property
    def entries(self) -> Mapping[str, Entry]:
        return self.snapshot.entries

    def load(
        self, touched: Collection[str] | None = None, progress: Progress | None = None
    ) -> bool:
        """Check the disk. Says whether the snapshot, or the host that it is for, is a new one."""
        with self.busy:
            old, self.snapshot = self.snapshot, self.source.load(touched, progress)
            old_host, self._host = self._host, self._tightest_host()
            return self.snapshot is not old or self._host != old_host

    def recall(self, progress: Progress | None = None) -> None:
        """Get a snapshot by the quickest way, which may be out of date until the next `load`."""
        with self.busy:
            self.snapshot = self.source.recall() or self.source.load(None, progress)
            self._host = self._tightest_host()

    def _tightest_host(self) -> str | None:
        return next(iter(served_hosts(self.source)), None)

    def ranked(self) -> Sequence[Entry]:
        snapshot, kept = self.snapshot, self._ranked
        if kept is None or kept[0] is not snapshot:
            kept = self._ranked = snapshot, self.source.ranked(snapshot)
        return kept[1]

    def predecessors(self, entry: Entry) -> Sequence[Entry]:
        """The entries that this one replaced."""
        snapshot, kept = self.snapshot, self._replaced
        if kept is None or kept[0] is not snapshot:
            replaced = [old for old in snapshot.entries.values() if old.superseded_by]
            kept = self._replaced = snapshot, replaced
        return [old for old in kept[1] if old.superseded_by == entry.id]

    def fields(self, entry: Entry | None = None) -> Sequence[Field]:
        return self.source.fields(self.snapshot, entry)

    def verbs(self, entry: Entry) -> Sequence[str]:
        return self.source.verbs(self.snapshot, entry)

    def select(self, ask: Ask) -> Selection:
        return self.source.select(self.snapshot, ask)

    def ask(self) -> Ask:
        """The next session of the tightest host that loresift serves this store to."""
        return Ask(self.source.env.clock(), self._host)

    def selection(self) -> Selection:
        """What the marks show. Kept until the store or its hosts change, or time has moved on."""
        snapshot, ask, kept = self.snapshot, self.ask(), self._selected
        if not kept or kept[0] is not snapshot or kept[1:3] != (ask.host, ask.now // HOUR):
            kept = snapshot, ask.host, ask.now // HOUR, self.source.select(snapshot, ask)
            self._selected = kept
        return kept[3]

    def record(self, name: str) -> Record:
        if name.startswith("file:"):
            return FileRecord(Path(name.removeprefix("file:")))
        if record := self.source.records().get(name) or self._own_records(self).get(name):
            return record
        raise Refusal("record.unsupported", record=name, format=self.source.format)

    @cached_property
    def journal(self) -> Journal:
        return Journal(self.state_dir / "journal")

    @cached_property
    def duplicates(self) -> DuplicateCheck:
        return DuplicateCheck()
