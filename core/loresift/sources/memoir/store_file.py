"""The file that all projects share, parsed once for all of their sources."""

import os
import threading
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from msgspec.structs import replace

from loresift.env import Env
from loresift.reason import Reason, Refusal
from loresift.sources.javascript import stringify
from loresift.sources.memoir import document
from loresift.sources.memoir.document import Bucket, Buckets
from loresift.storage import cache, files

NAME = "dsh-memoir.json"
_WORTH_CACHING_BYTES = 256 << 10


class StoreFile:
    """Any thread may ask it. Each answer is checked against the disk."""

    def __init__(self, env: Env, path: Path) -> None:
        self.path = path
        self.is_large = False
        """Reading a cache is quicker than parsing it."""
        self._env = env
        self._listing_cache = env.cache_dir / cache.slug(f"memoir projects {path}") / "projects"
        self._busy = threading.RLock()
        self._signature = self._listed_signature = cache.UNSURE
        self._digest: int | None = None
        self._buckets: dict[str, Bucket] = {}
        self._unreadable: Reason | None = None
        self._expected: tuple[int, dict[str, Bucket]] | None = None
        self._listed: Mapping[str, str] = {}
        self._folders: Mapping[str, str] | None = None
        self._worked_out: dict[object, tuple[int | None, Any]] = {}

    def read(self) -> tuple[bytes | None, Buckets]:
        """The bytes on disk, and what they hold. Raises `Refusal`."""
        with self._busy:
            signature = cache.file_signature(self.path)
            data = files.read_bytes(self.path, files.MAX_STORE_BYTES)
            if data is None:
                self._digest, self._buckets, self._unreadable = None, {}, None
            elif hash(data) != self._digest:
                self._take(data)
            self._signature = signature
            self.is_large = len(data or b"") > _WORTH_CACHING_BYTES
            return data, self._parsed()

    def buckets(self) -> Buckets:
        """Raises `Refusal`."""
        with self._busy:
            if cache.file_signature(self.path) == self._signature != cache.UNSURE:
                return self._parsed()
            return self.read()[1]

    def work_out[T](self, work: Callable[[StoreFile], T]) -> T:
        """Once for each content of the file, however many projects ask. Raises `Refusal`."""
        with self._busy:
            self.buckets()
            known = self._worked_out.get(work)
            if known is None or known[0] != self._digest:
                known = self._worked_out[work] = self._digest, work(self)
            result: T = known[1]
            return result

    def projects(self) -> Mapping[str, str]:
        """Each project's path by its key, if possible without parsing. Raises `Refusal`."""
        with self._busy:
            signature = cache.file_signature(self.path)
            if signature == self._listed_signature != cache.UNSURE:
                return self._listed
            kept = cache.load(self._listing_cache) if signature != cache.ABSENT else None
            if kept and kept[0] == signature:
                listed: Mapping[str, str] = kept[1]
            else:
                listed = {key: bucket.path for key, bucket in self.buckets().items()}
                if self.is_large and signature != cache.UNSURE:
                    cache.save(self._listing_cache, (signature, listed))
            if listed != self._listed:
                self._listed, self._folders = listed, None
            self._listed_signature = signature
            return listed

    def folders(self) -> Mapping[str, str]:
        """Where the projects' paths really lead. While the file can't be read, the last answer."""
        with self._busy:
            try:
                self.projects()
            except Refusal:
                return self._folders or {}
            if self._folders is None:
                paths = self._listed.values()
                self._folders = {
                    path: os.path.realpath(path) if is_folder(path) else "" for path in paths
                }
            return self._folders

    def expect(self, data: bytes, buckets: dict[str, Bucket]) -> None:
        """What is about to be written, so that reading it back takes no parsing."""
        self._expected = hash(data), buckets

    def share(self, key: str, bucket: Bucket) -> None:
        """A bucket that came from a cache, whose objects a later parse should reuse."""
        with self._busy:
            if self._digest is None and self._signature == cache.UNSURE:
                self._buckets[key] = bucket

    def _parsed(self) -> Buckets:
        if self._unreadable:
            raise Refusal.because(self._unreadable)
        return self._buckets

    def _take(self, data: bytes) -> None:
        expected, self._expected = self._expected, None
        self._digest, self._unreadable = hash(data), None
        if expected and expected[0] == self._digest:
            self._buckets = expected[1]
            return
        try:
            parsed = document.parse(data, str(self.path), self._env.clock())
        except Refusal as refusal:
            self._unreadable = refusal.reason
            return
        self._buckets = {key: _reusing(self._buckets.get(key), new) for key, new in parsed.items()}


_open: WeakValueDictionary[tuple[int, Path], StoreFile] = WeakValueDictionary()


def store_file(env: Env, path: Path) -> StoreFile:
    """The one object for this file, for as long as any source holds it."""
    return _open.setdefault((id(env), path), StoreFile(env, path))


def is_folder(path: str) -> bool:
    """A stored path may be gone, relative, or from another system."""
    return os.path.isabs(path) and os.path.isdir(path)


def siblings(path: Path, infix: str) -> list[Path]:
    """The files that the plugin names `<path>.<infix>.…`."""
    try:
        names = os.listdir(path.parent)
    except OSError:
        return []
    prefix = f"{path.name}.{infix}."
    return [path.with_name(name) for name in sorted(names) if name.startswith(prefix)]


def mentions(path: Path, key: str) -> bool:
    """Whether a store that doesn't parse names the project."""
    signature = cache.file_signature(path)
    search = _mentions.__wrapped__ if signature == cache.UNSURE else _mentions
    return search(path, key, signature)


@lru_cache(maxsize=1024)
def _mentions(path: Path, key: str, signature: int) -> bool:
    try:
        data = files.read_bytes(path, files.MAX_STORE_BYTES) or b""
    except Refusal:
        return False
    return stringify(key).encode() in data


def _reusing(old: Bucket | None, new: Bucket) -> Bucket:
    """With the old objects for whatever is unchanged, so that no text is held twice."""
    if old is None:
        return new
    known = old.items
    items = {id: known[id] if known.get(id) == item else item for id, item in new.items.items()}
    new = replace(new, items=items)
    return old if old == new and list(known) == list(items) else new
