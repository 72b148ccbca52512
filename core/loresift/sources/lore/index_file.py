"""INDEX.md, a list for people who browse the repository. Nothing reads it back."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from urllib.parse import quote

from loresift.entry import ACTIVE, Entry

NAME = "INDEX.md"

_HEADER = "# Project memory\n\nRebuilt from `entries/` after each write. Edit the files there.\n\n"
_MARKUP = re.compile(r"[\\\[\]<>`*_&]")


class IndexText:
    """Keeps each entry's line, as a large store's index is rebuilt for every write."""

    def __init__(self) -> None:
        self._lines: dict[str, tuple[Entry, bytes]] = {}

    def render(self, ranked: Iterable[Entry]) -> bytes:
        lines, parts = self._lines, [_HEADER.encode()]
        for entry in ranked:
            kept = lines.get(entry.id)
            if kept is None or kept[0] is not entry:
                kept = lines[entry.id] = entry, _line(entry).encode("utf-8", "replace")
            parts.append(kept[1])
        return b"".join(parts)


def _line(entry: Entry) -> str:
    title = _MARKUP.sub(lambda mark: "\\" + mark[0], " ".join(entry.label.split()))
    target = quote(entry.path.rpartition(os.sep)[2], errors="surrogateescape")
    pinned = " (pinned)" if entry.pinned else ""
    status = "" if entry.status == ACTIVE else f" ({entry.status})"
    return f"- [{title}](entries/{target}){pinned}{status}\n"
