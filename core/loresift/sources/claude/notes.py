"""Notes written straight into the index: the prose of each heading section."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from loresift.entry import Entry
from loresift.sources.claude.index import HEADING, Line
from loresift.storage.cache import slug
from loresift.units import parse_time

KIND = "note"

_DATE = re.compile(r"\b20\d\d-[01]\d-[0-3]\d\b")


class Note(Struct, frozen=True):
    """Positions count lines. Topics' lines in the section are not part of its text."""

    title: str
    body: str
    start: int
    """Its heading; without one, the start of the file."""
    own: tuple[int, ...]
    """The lines of its body."""
    stop: int
    """Past its body, and past any topics' lines that follow on without a gap."""

    def entry(self, id: str, store: str, path: str, file_time: int) -> Entry:
        # The file's time moves with every other line, so a date in the heading says more.
        dates = _DATE.findall(self.title)
        time = (parse_time(dates[-1]) if dates else None) or file_time
        return Entry(
            self.title,
            self.body,
            kind=KIND,
            store=store,
            id=id,
            path=path,
            created=time,
            updated=time,
        )


def read_note(lines: Sequence[Line], start: int, stop: int) -> Note | None:
    """The note in one section, if it has any prose."""
    prose = [number for number in range(start, stop) if lines[number].kind == "prose"]
    if not prose:
        return None
    listed = ("pointer", "wrapped")
    own = tuple(n for n in range(prose[0], prose[-1] + 1) if lines[n].kind not in listed)
    end = prose[-1] + 1
    while end < stop and lines[end].kind in listed:
        end += 1
    body = "\n".join(lines[number].text.rstrip("\r\n") for number in own).strip()
    return Note(heading_text(lines[start]), body, start, own, end)


def heading_text(line: Line) -> str:
    mark = HEADING.match(line.text)
    return line.text[mark.end() if mark else 0 :].strip() if line.kind == "heading" else ""


def read_notes(lines: Sequence[Line]) -> dict[str, Note]:
    starts = [n for n, line in enumerate(lines) if line.kind == "heading" or n == 0]
    sections = zip(starts, [*starts[1:], len(lines)], strict=False)
    found = [note for start, stop in sections if (note := read_note(lines, start, stop))]
    titles = Counter(note.title for note in found)
    copies: Counter[tuple[str, str]] = Counter()
    notes = {}
    for note in found:
        notes[note_id(note, titles[note.title] > 1, copies[note.title, note.body])] = note
        copies[note.title, note.body] += 1
    return notes


def note_id(note: Note, shares_title: bool, copy: int = 0) -> str:
    """By its heading where that tells it apart, so that it outlives a move or a new body."""
    content = f"{note.title}\n{note.body}\n{copy}" if shares_title else note.title
    return f"note-{slug(content)[:10]}"
