"""What the journal keeps of a topic or a note, and how much of a step can be taken back."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from loresift.change import Delta, Version
from loresift.entry import Entry
from loresift.reason import Refusal
from loresift.sources.claude.index import Line
from loresift.sources.claude.sheet import Hunk
from loresift.sources.claude.snapshot import listed
from loresift.sources.claude.source import ClaudeSource, is_note
from loresift.sources.claude.topics import Topic

DEAD_LINK = "dead-link:"
"""Before a missing file's id: stands for the lines that link to it, so they can be forgotten."""


class Place(NamedTuple):
    lines: str = ""
    """The index's lines that name a topic. `Version.raw` ends with them."""
    mode: int | None = None
    mtime_ns: int | None = None
    hunks: Sequence[Sequence[Any]] = ()
    """What the step did to the index. The earlier of a delta's versions carries them."""


class Revert(NamedTuple):
    text: Literal["whole", "fields", "stays"]
    hunks: Sequence[Hunk]


def of_topic(topic: Topic, lines: Sequence[Line]) -> Version:
    named = _joined(lines)
    place = Place(named, topic.mode, topic.mtime_ns, [])
    return Version(listed(topic.entry, lines), topic.text + named, list(place))


def of_note(entry: Entry) -> Version:
    return Version(entry, f"{entry.title}\n\n{entry.body}\n", list(Place(hunks=[])))


def of_dead_link(id: str, lines: Sequence[Line], source: ClaudeSource) -> Version:
    body = "".join(line.text for line in lines).strip()
    return of_note(Entry(body=body, store=source.key, id=id, path=str(source.index_path)))


def text(version: Version | None) -> str | None:
    """A topic's file, or a note."""
    return version.raw.removesuffix(_lines(version)) if version else None


def with_hunks(version: Version, hunks: Sequence[Hunk]) -> Version:
    place = Place(*version.place)._replace(hunks=[list(hunk) for hunk in hunks])
    return replace(version, place=list(place))


def delta(
    id: str, before: Version | None, after: Version | None, hunks: Sequence[Hunk]
) -> Delta | None:
    if before and (hunks or text(before) != text(after)):
        return Delta(id, with_hunks(before, hunks), after)
    return Delta(id, None, with_hunks(after, hunks)) if after and not before else None


def plan_revert(delta: Delta, current: Version | None, lines: Sequence[Line]) -> Revert:
    """`lines` name the entry now, even if its file is gone."""
    before, after, label = delta.before, delta.after, delta.entry.label
    carrier = before or after
    assert carrier is not None
    hunks = [Hunk(*hunk) for hunk in Place(*carrier.place).hunks]
    note = is_note(delta.entry)
    if not note and _lines(before) != _lines(after) and not _only_move(hunks):
        # Someone else has already taken the line out again, or put one back.
        listed_again = lines and not _lines(after)
        if _joined(lines) == _lines(before) or listed_again:
            hunks = []
    if text(current) == text(after):
        return Revert("stays" if text(before) == text(after) and not note else "whole", hunks)
    if text(current) == text(before):
        return Revert("stays", [] if note else hunks)
    if current is None:
        raise Refusal("undo.gone", label=label)
    if before is None or after is None:
        raise Refusal("undo.changed-since", current.entry, label=current.entry.label)
    if text(before) == text(after):
        return Revert("stays", hunks)
    return Revert("fields", [] if note else hunks)


def _only_move(hunks: Sequence[Hunk]) -> bool:
    old = [line.strip() for hunk in hunks for line in hunk.old if line.strip()]
    return old == [line.strip() for hunk in hunks for line in hunk.new if line.strip()]


def _joined(lines: Sequence[Line]) -> str:
    return "".join(sorted(line.text for line in lines))


def _lines(version: Version | None) -> str:
    return Place(*version.place).lines if version else ""
