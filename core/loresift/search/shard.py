"""An index of some entries that never changes once built, so that sharing it takes no lock."""

import contextlib
import os
from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from zlib import crc32

import tantivy

from loresift.entry import Entry
from loresift.search import postings
from loresift.storage import cache, files

_MANIFEST = "manifest"
_WRITER_BYTES = 96_000_000
_PROGRESS_EVERY = 100

type Advance = Callable[[int], None]
"""Told how many more entries are indexed."""


class Shard:
    """Its documents are numbered, and `prints` holds the fingerprint of each one's entry."""

    def __init__(
        self, index: tantivy.Index, prints: Sequence[int], folder: Path | None = None
    ) -> None:
        index.config_reader("manual")
        self.searcher = index.searcher()
        self.prints, self.folder = prints, folder
        names = _index_files(folder) if folder else []
        self._mapped = {name: _stamp(name) for name in map(str, names)}
        self.bytes = sum(stamp[1] for stamp in self._mapped.values() if stamp)

    @classmethod
    def in_memory(cls, entries: Sequence[tuple[int, Entry]], advance: Advance) -> Shard:
        """`entries` come with their fingerprints."""
        return cls(_build(entries, None, advance), [mark for mark, _ in entries])

    @classmethod
    def on_disk(
        cls, entries: Sequence[tuple[int, Entry]], site: Path, advance: Advance
    ) -> Shard | None:
        """Built in `site` and then moved up beside it. None if that is read-only, full or gone."""
        prints = array("Q", [mark for mark, _ in entries]).tobytes()
        name = cache.slug(prints.hex())
        aside, folder = site / name, site.parent / name
        # Should another process have just built the same one, the rename fails and that one opens.
        with contextlib.suppress(OSError, ValueError):
            aside.mkdir(0o700)
            _build(entries, aside, advance)
            for path in aside.iterdir():
                path.chmod(files.PRIVATE)
            cache.save(aside / _MANIFEST, (postings.LAYOUT, _checksums(aside), prints))
            aside.rename(folder)
        return cls.open(folder)

    @classmethod
    def open(cls, folder: Path) -> Shard | None:
        """None if it is gone, damaged or from another version."""
        manifest = cache.load(folder / _MANIFEST)
        try:
            if manifest and manifest[:2] == (postings.LAYOUT, _checksums(folder)):
                return cls(tantivy.Index.open(str(folder)), array("Q", manifest[2]), folder)
        except OSError, ValueError:
            pass
        return None

    def is_damaged(self) -> bool:
        """Whether a file was written over, which makes it unsafe to read. Deleting does not."""
        return any(_stamp(name) not in (None, stamp) for name, stamp in self._mapped.items())

    @cached_property
    def vocabulary(self) -> list[str]:
        """The words that a misspelt one could stand for."""
        found = self.searcher.terms_with_prefix(postings.WORDS, "")
        return [word for word, _ in found if len(word) > 2]


def _build(
    entries: Sequence[tuple[int, Entry]], folder: Path | None, advance: Advance
) -> tantivy.Index:
    index = tantivy.Index(postings.SCHEMA, str(folder) if folder else None)
    index.config_reader("manual")
    writer, document = index.writer(_WRITER_BYTES, 1), postings.documenter()
    try:
        for start in range(0, len(entries), _PROGRESS_EVERY):
            batch = entries[start : start + _PROGRESS_EVERY]
            for number, (_, entry) in enumerate(batch, start):
                writer.add_document(document(number, entry))
            advance(len(batch))
        writer.commit()
    finally:
        writer.wait_merging_threads()
    return index


def _index_files(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if path.name != _MANIFEST and path.name[0] != "."]


def _checksums(folder: Path) -> Mapping[str, int]:
    return {path.name: crc32(path.read_bytes()) for path in _index_files(folder)}


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
