"""Disposable caches in the user's cache folder, and how to tell that a file has changed."""

import contextlib
import marshal
import os
import sys
import time
import zlib
from collections.abc import Iterable
from itertools import starmap
from pathlib import Path
from typing import Any
lazy from hashlib import blake2b

from msgspec.structs import astuple

from loresift import __version__
from loresift.entry import Entry
from loresift.storage import files

UNSURE = 0
"""The signature of a file so fresh that a second edit could still leave the same one."""
ABSENT = 1
MIXED = "mixed"
"""The folder of the caches that hold the text of several stores."""

# marshal, unlike faster codecs, keeps the lone surrogates that valid stores can hold.
_STAMP = f"{__version__} {sys.version_info[:2]} {Entry.__struct_fields__}\n".encode()
_SECOND_NS = 1_000_000_000


def slug(key: str) -> str:
    """A file name that stands for a store, or for any other key."""
    return blake2b(key.encode("utf-8", "surrogatepass"), digest_size=10).hexdigest()


def signature(status: os.stat_result, now_ns: int) -> int:
    """Differs after any edit, even one that keeps the size and puts the time back."""
    changed = status.st_ctime_ns
    tick = _SECOND_NS // 50 if changed % _SECOND_NS else 2 * _SECOND_NS
    if -tick < now_ns - changed < tick:
        return UNSURE
    return hash((changed, status.st_mtime_ns, status.st_size, status.st_ino))


def file_signature(path: str | Path) -> int:
    try:
        return signature(os.stat(path), time.time_ns())
    except FileNotFoundError, NotADirectoryError:
        return ABSENT
    except OSError:
        return UNSURE


def save(path: Path, value: Any) -> None:
    """Keeps built-in values. Failing to is harmless."""
    data = marshal.dumps(value)
    with contextlib.suppress(OSError):
        files.write_private(path, _STAMP + zlib.crc32(data).to_bytes(4) + data, durable=False)


def load(path: Path) -> Any:
    """What `save` kept, or None if that is gone, damaged or from another version."""
    try:
        data = path.read_bytes()
    except OSError:
        return None
    payload = memoryview(data)[len(_STAMP) + 4 :]
    if not data.startswith(_STAMP + zlib.crc32(payload).to_bytes(4)):
        return None
    return marshal.loads(payload)


def pack(entries: Iterable[Entry]) -> list[tuple[Any, ...]]:
    return list(map(astuple, entries))


def unpack(rows: Iterable[tuple[Any, ...]]) -> list[Entry]:
    return list(starmap(Entry, rows))
