"""The shards in one folder, matched against their stores' entries as they are now."""

import contextlib
import os
import shutil
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from loresift.entry import Entry
from loresift.search.corpus import Part
from loresift.search.postings import fingerprint, precedence
from loresift.search.shard import Advance, Shard
from loresift.sources.base import Snapshot
from loresift.storage import cache, files
from loresift.stores.store import Store

_LARGEST_SHARD = 50_000
_MOST_SMALL_SHARDS = 4
_ABANDONED_SECONDS = 600
_MOST_MIXED = 4


def share_out(stores: Sequence[Store], small: int) -> dict[Path, list[Store]]:
    """The folder for each store's shards. Small stores share one, as a shard costs a thread."""
    shares, rest = {}, []
    for store in stores:
        folder = store.source.cache_dir / "search"
        if len(store.entries) > small or os.path.isdir(folder):
            shares[folder] = [store]
        else:
            rest.append(store)
    if rest:
        name = cache.slug("\0".join(sorted(store.key for store in rest)))
        shares[rest[0].source.env.cache_dir / cache.MIXED / name] = rest
    return shares


class Shelf:
    """A changed entry drops out of its shard and is `loose` until enough are worth a new one."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.stores: Sequence[Store] = ()
        self.snapshots: Mapping[str, Snapshot] = {}
        """As last followed, by store."""
        self.parts: list[Part] = []
        self.loose: dict[int, Entry] = {}
        """By fingerprint."""
        self._prints: dict[int, int] = {}
        """By the identity of each entry of `snapshots`."""

    def follow(self) -> None:
        """Take up the shards that are there now, whichever process built them."""
        snapshots = {store.key: store.snapshot for store in self.stores}
        same = all(self.snapshots.get(key) is snapshot for key, snapshot in snapshots.items())
        if same and not any(part.shard.is_damaged() for part in self.parts):
            return
        entries = [entry for seen in snapshots.values() for entry in seen.entries.values()]
        known = self._prints.get
        prints = [known(id(entry)) or fingerprint(entry) for entry in entries]
        loose = dict(zip(prints, entries, strict=True))
        shards = sorted(self._shards(), key=lambda shard: (-len(shard.prints), str(shard.folder)))
        small = [shard for shard in shards if len(shard.prints) < _LARGEST_SHARD // 2]
        to_merge = small[1:] if len(small) > _MOST_SMALL_SHARDS else []
        parts = []
        for shard in shards:
            if shard not in to_merge and (part := Part.taking(shard, loose)):
                parts.append(part)
            elif shard.folder:
                shutil.rmtree(shard.folder, ignore_errors=True)
        self._prints = dict(zip(map(id, entries), prints, strict=True))
        self.snapshots, self.parts, self.loose = snapshots, parts, dict(loose)

    @contextlib.contextmanager
    def building_site(self) -> Iterator[Path]:
        """A folder to build in, which is not made again if the cache is deleted meanwhile."""
        site = self.folder / files.temporary_name("building")
        with contextlib.suppress(OSError):
            files.make_folders(site, 0o700)
            if self.folder.parent.name == cache.MIXED:  # each set of stores leaves one behind
                for old in sorted(self.folder.parent.iterdir(), key=os.path.getmtime)[
                    :-_MOST_MIXED
                ]:
                    shutil.rmtree(old, ignore_errors=True)
        try:
            yield site
        finally:
            shutil.rmtree(site, ignore_errors=True)

    def shelve(self, site: Path, advance: Advance) -> None:
        """Put the loose entries into new shards."""
        ordered = sorted(self.loose.items(), key=lambda item: precedence(item[1]))
        count = -(-len(ordered) // _LARGEST_SHARD)
        for turn in range(count):
            batch = ordered[turn::count]  # dealt out, so that shards have alike statistics
            shard = Shard.on_disk(batch, site, advance) or Shard.in_memory(batch, advance)
            self.parts.append(Part(shard, [self.loose.pop(mark) for mark, _ in batch]))

    def _shards(self) -> list[Shard]:
        held = {part.shard.folder: part.shard for part in self.parts}
        shards = []
        with contextlib.suppress(OSError):
            for folder in list(self.folder.iterdir()):
                if folder.suffix == ".tmp":
                    if time.time() - folder.stat().st_mtime > _ABANDONED_SECONDS:
                        shutil.rmtree(folder, ignore_errors=True)
                    continue
                shard = held.get(folder)
                if shard is None or shard.is_damaged():
                    shard = Shard.open(folder)
                if shard:
                    shards.append(shard)
                else:
                    shutil.rmtree(folder, ignore_errors=True)
        return shards + [
            part.shard for part in self.parts if part.shard.folder is None and part.size
        ]
