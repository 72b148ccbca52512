"""A Claude Code store as loaded: its topic files, joined to what the index says of them."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from loresift.entry import ACTIVE, Entry
from loresift.reason import Reason
from loresift.sources.base import Snapshot
from loresift.sources.claude import index
from loresift.sources.claude.index import Line
from loresift.sources.claude.links import Names
from loresift.sources.claude.notes import read_notes
from loresift.sources.claude.settings import ClaudeSettings

UNLISTED = "unlisted"
"""The status of a topic that no index names."""

_FEWEST_IN_AN_INDEX = 3


class Index:
    """MEMORY.md at one moment. `text` is None if there is none, or if it has a `fault`."""

    def __init__(
        self, text: str | None, time: int, names: Names, fault: Reason | None = None
    ) -> None:
        self.text, self.time, self.names, self.fault = text, time, names, fault
        self.lines = index.parse((text or "").removeprefix("\ufeff"), names)
        self.notes = read_notes(self.lines)

    @cached_property
    def places(self) -> Mapping[str, Sequence[int]]:
        """The lines that name each id."""
        places: dict[str, list[int]] = {}
        for number, line in enumerate(self.lines):
            for id in {link.id for link in line.links}:
                places.setdefault(id, []).append(number)
        return places

    def naming(self, id: str) -> list[Line]:
        return [self.lines[number] for number in self.places.get(id, ())]


class ClaudeSnapshot(Snapshot, frozen=True, kw_only=True):
    """`entries` are in the index's order, and then newest first."""

    topics: Mapping[str, Entry]
    """As their files alone give them."""
    index: Index
    settings: ClaudeSettings


def listed(topic: Entry, lines: Iterable[Line]) -> Entry:
    """The topic with what it gets from the lines that name it."""
    lines = list(lines)
    hook = next((line.hook for line in lines if line.is_line_of(topic.id)), "")
    return _with_line(topic, hook, ACTIVE if lines else UNLISTED)


def join(
    topics: Mapping[str, Entry], index: Index, store: str, path: Path, old: ClaudeSnapshot | None
) -> dict[str, Entry]:
    """With the `old` objects for the entries that are unchanged."""
    old_topics, old_entries = (old.topics, old.entries) if old else ({}, {})

    def with_line(id: str, hook: str, status: str) -> Entry:
        known = old_entries[id] if old_topics.get(id) is topics[id] else None
        same = known and known.status == status and known.extra.get("hook") == hook
        return known if known and same else _with_line(topics[id], hook, status)

    notes = {note.start: (id, note) for id, note in index.notes.items()}
    entries: dict[str, Entry] = {}
    mentioned: set[str] = set()
    for number, line in enumerate(index.lines):
        if number in notes:
            id, note = notes[number]
            entry = note.entry(id, store, str(path), index.time)
            entries[id] = old_entries[id] if old_entries.get(id) == entry else entry
        for position, link in enumerate(line.links):
            id, owns = link.id, position < line.owners
            if id in topics and (id not in entries or (owns and id in mentioned)):
                entries[id] = with_line(id, line.hook if owns else "", ACTIVE)
                mentioned.discard(id) if owns else mentioned.add(id)
    rest = [topic for id, topic in topics.items() if id not in entries]
    further = second_indexes(topics, index.names) if rest else {}
    kept = {*further, *(id for ids in further.values() for id in ids)}
    for topic in sorted(rest, key=lambda topic: (-topic.updated, topic.id)):
        status = ACTIVE if index.fault or topic.id in kept else UNLISTED
        entries[topic.id] = with_line(topic.id, "", status)
    return entries


def second_indexes(topics: Mapping[str, Entry], names: Names) -> dict[str, list[str]]:
    """Topics that link to several others, with those others."""
    found = {}
    for id, topic in topics.items():
        if topic.body.count(".md)") >= _FEWEST_IN_AN_INDEX:
            links = names.links(topic.body, under=posixpath.dirname(id))
            linked = {link.id: None for link in links if link.label and link.id in topics}
            if len(linked) >= _FEWEST_IN_AN_INDEX:
                found[id] = [other for other in linked if other != id]
    return found


def _with_line(topic: Entry, hook: str, status: str) -> Entry:
    return replace(topic, status=status, extra={"hook": hook, "name": topic.extra["name"]})
