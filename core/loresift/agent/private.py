"""The small JSON files that hook, tool and app share. Redaction scrubs them as text."""

import json
import os
from pathlib import Path

import msgspec

from loresift.reason import Refusal
from loresift.storage import files

VERSION = 1


def encode(value: object) -> bytes:
    # Not msgspec's codec, which rejects the lone surrogates that hosts and stores can hold.
    return json.dumps({"version": VERSION, "value": msgspec.to_builtins(value)}).encode() + b"\n"


def decode[T](data: bytes, shape: type[T]) -> T | None:
    """None if the data is damaged, or from another version."""
    try:
        document = json.loads(data)
        return msgspec.convert(document["value"], shape) if document["version"] == VERSION else None
    except ValueError, LookupError, TypeError:
        return None


def read(path: Path) -> bytes:
    try:
        return files.read_bytes(path, files.MAX_STORE_BYTES) or b""
    except Refusal:
        return b""


def load[T](path: Path, shape: type[T]) -> T | None:
    return decode(read(path), shape)


def save(path: Path, value: object) -> None:
    files.write_private(path, encode(value), durable=False)


def latest_first(folder: Path, pattern: str) -> list[tuple[int, Path]]:
    """The matching files, each with the time when it was last written."""
    found = []
    for path in folder.glob(pattern):
        try:
            found.append((os.stat(path).st_mtime_ns // 1_000_000, path))
        except FileNotFoundError:
            continue
    return sorted(found, reverse=True)
