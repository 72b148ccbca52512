"""INDEX.md, a list for people who browse the repository. Nothing reads it back."""

import os
import re
from collections.abc import Iterable, Mapping
from urllib.parse import quote

from loresift.entry import ACTIVE, Entry

NAME = "INDEX.md"

_HEADER = "# Project memory\n\nRebuilt from `entries/` after each write. Edit the files there.\n\n"
_MARKUP = re.compile(r"[\\\[\]<>`*_&]")
_LINKED_ID = re.compile(r"--([0-9a-z]{6})\.md\b")
_WORD = re.compile(r"\b[0-9a-z]{6}\b", re.A)


def is_current(text: str, rebuilt: str, entries: Mapping[str, Entry]) -> bool:
    """The plugin has its own layout, so an index that isn't ours is judged by what it names."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    if text.startswith(_HEADER):
        return text.split() == rebuilt.split()
    if "\n<<<<<<< " in f"\n{text}" or not entries.keys() >= set(_LINKED_ID.findall(text)):
        return False
    words = set(_WORD.findall(text))
    return all(e.id in words or e.status != ACTIVE or e.title in text for e in entries.values())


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
