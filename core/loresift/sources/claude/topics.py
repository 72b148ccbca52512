"""A store's topic files while they are edited."""

import itertools
import os
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from loresift.entry import Entry
from loresift.sources.claude import index, topic_file
from loresift.sources.claude.source import ClaudeSource, is_topic
from loresift.storage import files
from loresift.storage.files import FileWrite
from loresift.units import well_formed

_PORTABLE_ID = re.compile(r"(?:\w[\w.-]{0,79}/){0,4}\w[\w.-]{0,79}")
_RESERVED = re.compile(r"(?:.*/)?(?:con|prn|aux|nul|com\d|lpt\d|claude|agents)", re.I)
"""Windows' device names, and the files that agents take for instructions."""


class Topic(Struct, frozen=True):
    entry: Entry
    text: str
    mode: int | None = None
    mtime_ns: int | None = None


class Topics:
    def __init__(self, source: ClaudeSource, loaded: Mapping[str, Entry], now: int) -> None:
        self._source, self._now = source, now
        self.entries = dict(loaded)
        """As their files alone give them, in this edit."""
        self._on_disk: dict[str, Topic | None] = {}
        self._changed: dict[str, Topic | None] = {}

    def get(self, id: str) -> Topic | None:
        if id in self._changed:
            return self._changed[id]
        if id not in self._on_disk:
            self._on_disk[id] = self._read(id) if id in self.entries else None
        return self._on_disk[id]

    def put(
        self, id: str, text: str, mode: int | None = None, mtime_ns: int | None = None
    ) -> Topic:
        if self.get(id) is None and "/" in id:  # the subfolder may be a link
            self._source.check_inside(self.path(id))
        topic = self._changed[id] = self._parse(id, well_formed(text), mode, mtime_ns)
        self.entries[id] = topic.entry
        return topic

    def remove(self, id: str) -> None:
        self.get(id)
        self._changed[id] = None
        self.entries.pop(id, None)

    def path(self, id: str) -> Path:
        return Path(self._source.folder.path(f"{id}.md"))

    def free_id(self, wanted: str | None, title: str) -> str:
        """One that no file has, even where the file system ignores case."""
        usable = wanted and _PORTABLE_ID.fullmatch(wanted) and is_topic(f"{wanted}.md")
        stem = wanted if wanted and usable else topic_file.stem(title) or "topic"
        for count in itertools.count(1):
            id = stem if count == 1 else f"{stem}-{count}"
            taken = id.casefold() in self._folded or _RESERVED.fullmatch(id)
            if not taken and not os.path.lexists(self.path(id)):
                break
        self._folded.add(id.casefold())
        return id

    def writes(self) -> list[FileWrite]:
        writes = []
        for id, new in self._changed.items():
            old = self._on_disk[id]
            before = old.text.encode() if old else None
            if new is None:
                writes.append(FileWrite(self.path(id), before, None))
            else:
                after = new.text.encode()
                writes.append(FileWrite(self.path(id), before, after, new.mode, new.mtime_ns))
        return writes

    @cached_property
    def _folded(self) -> set[str]:
        return {id.casefold() for id in (*self.entries, index.NAME.removesuffix(".md"))}

    def _read(self, id: str) -> Topic | None:
        path = self._source.folder.path(f"{id}.md")
        try:
            status = os.stat(path)
        except OSError:
            return None
        text = files.read_text(path)
        mode = status.st_mode & 0o777
        return None if text is None else self._parse(id, text, mode, status.st_mtime_ns)

    def _parse(self, id: str, text: str, mode: int | None, mtime_ns: int | None) -> Topic:
        time = self._now if mtime_ns is None else mtime_ns // 1_000_000
        path = self._source.folder.path(f"{id}.md")
        return Topic(topic_file.parse(text, path, self._source.key, id, time), text, mode, mtime_ns)
