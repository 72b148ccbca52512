"""What DSH's own plugins really sent, read from its session logs."""

import json
import os
import re
from collections.abc import Iterator
from compression import zstd
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from loresift.agent.private import latest_first
from loresift.env import Env
from loresift.sources.dsh import dsh_home

MAX_LOGS = 20
_MAX_LOG_BYTES = 64 << 20
_MAX_LINE_BYTES = 4 << 20
_LOG_NAME = re.compile(r"session(?:\.v(\d{1,4}))?\.jsonl(?:\.zstd)?")
_NOT_A_WORD = re.compile(r"[^A-Za-z0-9]+")


class Logged(Struct, frozen=True):
    """The latest block that one plugin sent in one session."""

    session: str
    plugin: str
    time: int
    text: str
    request: str | None
    sendings: int
    compacted: bool = False
    """A compaction has dropped it from the context since."""


def logged_blocks(env: Env, root: Path) -> list[Logged]:
    """From the latest sessions that worked in `root` or under it."""
    real = os.path.realpath(root)
    # A folder's name only narrows the search: DSH flattens and escapes the path in it.
    words = _NOT_A_WORD.split(real)
    logs: dict[Path, tuple[int, int, Path]] = {}
    for folder in (dsh_home(env) / "sessions").glob("--*"):
        if all(word in folder.name for word in words):
            for time, path in latest_first(folder, "*/session*"):
                if name := _LOG_NAME.fullmatch(path.name):
                    log = int(name[1] or 0), time, path
                    logs[path.parent] = max(log, logs.get(path.parent, log))
    latest = sorted(logs.values(), key=lambda log: -log[1])[:MAX_LOGS]
    return [block for _, time, path in latest for block in _read(path, real, time)]


@lru_cache(maxsize=4 * MAX_LOGS)
def _read(path: Path, root: str, _written: int) -> tuple[Logged, ...]:
    lines = _lines(path)
    header = _parse(next(lines, b""))
    if not Path(os.path.realpath(str(header.get("cwd") or os.sep))).is_relative_to(root):
        return ()
    session = str(header.get("id") or path.parent.name)
    blocks: dict[str, tuple[object, Logged]] = {}
    request = None
    for line in lines:
        if b'"user/message"' not in line and b'"compaction/summary"' not in line:
            continue
        match _parse(line):
            case {"type": "user/message", "data": {"source": {"kind": "user"}} as data}:
                request = _text(data)
            case {"type": "user/message", "time": int(time), "data": {"source": {**source}}} as row:
                if plugin := _plugin(source):
                    count = blocks[plugin][1].sendings if plugin in blocks else 0
                    block = Logged(session, plugin, time, _text(row["data"]), request, count + 1)
                    blocks[plugin] = row.get("seq"), block
            case {"type": "compaction/summary", "data": {"shadowedSeqs": list(dropped)}}:
                for plugin, (seq, block) in blocks.items():
                    if seq in dropped:
                        blocks[plugin] = seq, replace(block, compacted=True)
    return tuple(block for _, block in blocks.values())


def _lines(path: Path) -> Iterator[bytes]:
    """As far as it can be read: DSH may be in the middle of a write."""
    if not path.is_file():
        return
    try:
        with zstd.open(path) if path.suffix == ".zstd" else open(path, "rb") as stream:
            room = _MAX_LOG_BYTES
            while room > 0 and (line := stream.readline(_MAX_LINE_BYTES)):
                room -= len(line)
                yield line
    except OSError, EOFError, zstd.ZstdError:
        return


def _parse(line: bytes) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except ValueError, RecursionError:
        return {}
    return row if isinstance(row, dict) else {}


def _plugin(source: dict[Any, Any]) -> str:
    """Older logs name it apart from the kind."""
    kind = str(source.get("kind"))
    if kind == "plugin":
        return str(source.get("plugin") or "")
    return kind.removeprefix("plugin:") if kind.startswith("plugin:") else ""


def _text(data: Any) -> str:
    content = data.get("content")
    blocks = content if isinstance(content, list) else ()
    return "\n".join(
        str(block.get("text", ""))
        for block in blocks
        if isinstance(block, dict) and block.get("type") == "text"
    )
