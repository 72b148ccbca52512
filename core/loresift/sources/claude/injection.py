"""What a new Claude Code session gets: the start of the index, and no topic file."""

from collections.abc import Iterable
from functools import partial

from loresift.entry import Entry
from loresift.reason import why
from loresift.selection import Ask, Explanation, Injection, Selection
from loresift.sources.claude.index import NAME, Line
from loresift.sources.claude.notes import Note
from loresift.sources.claude.snapshot import UNLISTED, ClaudeSnapshot, second_indexes
from loresift.units import Unit, utf16_size

MAX_LINES = 200
MAX_CHARACTERS = 25_000


class Cut:
    """An index without its front matter and comments, and where loading it stops."""

    def __init__(self, lines: Iterable[Line], budget: int | None = None) -> None:
        lines = list(lines)
        numbers = [number for number, line in enumerate(lines) if line.kind != "hidden"]
        untrimmed = "".join([lines[number].shown for number in numbers])
        whole = untrimmed.strip()
        self.lines, self.size = whole.count("\n") + bool(whole), utf16_size(whole)
        start = "\n".join(whole.split("\n", MAX_LINES)[:MAX_LINES])
        by_size = utf16_size(start) / MAX_CHARACTERS > min(self.lines, MAX_LINES) / MAX_LINES
        self.unit: Unit = "characters" if by_size else "lines"
        """That of the limit which is reached first."""
        self.limits = {"lines": MAX_LINES, "characters": MAX_CHARACTERS}
        if budget is not None:
            self.limits[self.unit] = max(budget, 0)
        self.loaded = _head(whole, self.limits["lines"], self.limits["characters"])
        self.beyond = whole[len(self.loaded) :].removeprefix("\n")
        skipped = untrimmed.count("\n", 0, len(untrimmed) - len(untrimmed.lstrip()))
        count = skipped + self.loaded.count("\n") + bool(self.loaded)
        self.stop = numbers[count] if self.beyond and count < len(numbers) else len(lines)
        """The first line of the file of which nothing is loaded."""
        self.split = bool(self.beyond and self.loaded) and whole[len(self.loaded)] != "\n"
        """The first line alone is too long, and is loaded in part."""

    def measure(self, text: str) -> int:
        return utf16_size(text) if self.unit == "characters" else text.count("\n") + bool(text)

    def warning(self) -> str:
        """Claude Code's own words, which the agent reads."""
        lines, characters = self.limits["lines"], self.limits["characters"]
        if self.size <= characters:
            cause = f"{self.lines} lines (limit: {lines})"
        elif self.lines <= lines:
            cause = f"{_kb(self.size)} (limit: {_kb(characters)}) — index entries are too long"
        else:
            cause = f"{self.lines} lines and {_kb(self.size)}"
        return f"\n\n> WARNING: {NAME} is {cause}. Only part of it was loaded."


def _head(text: str, lines: int, characters: int) -> str:
    text = "\n".join(text.split("\n", min(lines, len(text)))[:lines])
    if utf16_size(text) <= characters:
        return text
    end = _first(text, characters + 1).rfind("\n")
    return text[:end] if end > 0 else _first(text, characters)


def _first(text: str, units: int) -> str:
    return text[:units].encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore")


def _kb(units: int) -> str:
    return f"{units / 1024:.1f}".removesuffix(".0") + "KB"


def select(snapshot: ClaudeSnapshot, ask: Ask) -> Selection:
    cut = Cut(snapshot.index.lines, ask.budget)
    budget = cut.limits[cut.unit]
    if silent := snapshot.settings.off or snapshot.index.fault:
        nothing = Explanation(why("claude.nothing-sent", cause=silent), 0)
        exact = snapshot.settings.off is not None
        return Selection((), {}, "", 0, budget, cut.unit, exact, lambda _: nothing, (silent,))
    marks = marks_of(snapshot, cut)
    return Selection(
        tuple(marks),
        marks,
        cut.loaded + (cut.warning() if cut.beyond else ""),
        cut.measure(cut.loaded),
        budget,
        cut.unit,
        True,
        partial(_explain, snapshot, cut, marks),
        (why("claude.cut-at", line=cut.stop + 1),) if cut.beyond else (),
        cut.beyond,
    )


def marks_of(snapshot: ClaudeSnapshot, cut: Cut) -> dict[str, Injection]:
    notes = {note.start: (id, note) for id, note in snapshot.index.notes.items()}
    marks: dict[str, Injection] = {}
    for number, line in enumerate(snapshot.index.lines[: cut.stop]):
        if number in notes:
            id, note = notes[number]
            if note.title or note.own[0] < cut.stop:
                marks[id] = "full" if note.own[-1] < cut.stop - cut.split else "partial"
        for link in line.links:
            if link.id in snapshot.topics and not (cut.split and link.end > len(cut.loaded)):
                marks[link.id] = "partial"
    return marks


def _explain(
    snapshot: ClaudeSnapshot, cut: Cut, marks: dict[str, Injection], entry: Entry
) -> Explanation:
    index = snapshot.index
    if note := index.notes.get(entry.id):
        return _explain_note(index.lines, cut, note, marks.get(entry.id, "none"))
    places = index.places.get(entry.id)
    if not places:
        further = {} if entry.status == UNLISTED else second_indexes(snapshot.topics, index.names)
        if other := next((id for id, ids in further.items() if entry.id in ids), None):
            return Explanation(why("claude.listed-elsewhere", name=f"{other}.md"), 0)
        return Explanation(why("claude.no-line"), 0)
    number = min(places, key=lambda n: (n >= cut.stop, not index.lines[n].is_line_of(entry.id)))
    end = number + 1
    while end < len(index.lines) and end != cut.stop and index.lines[end].kind == "wrapped":
        end += 1
    text = _shown(index.lines[number:end])
    if entry.id not in marks:
        reason = why("claude.line-cut", line=number + 1, last=cut.stop)
        return Explanation(reason, cut.measure(text))
    sees = cut.loaded if cut.split else text
    if index.lines[number].is_line_of(entry.id):
        return Explanation(why("claude.line-loaded", line=number + 1), cut.measure(text), sees)
    return Explanation(why("claude.mentioned", line=number + 1), cut.measure(text), sees)


def _explain_note(lines: list[Line], cut: Cut, note: Note, mark: Injection) -> Explanation:
    first = note.start if note.title else note.own[0]
    cost = cut.measure(_shown(lines[first : note.own[-1] + 1]))
    if mark == "full":
        return Explanation(why("claude.note-loaded", line=first + 1), cost)
    if mark == "none":
        return Explanation(why("claude.note-cut", line=first + 1, last=cut.stop), cost)
    sees = cut.loaded if cut.split else _shown(lines[first : cut.stop])
    return Explanation(why("claude.note-split", last=cut.stop), cost, sees)


def _shown(lines: Iterable[Line]) -> str:
    shown = (line.shown.rstrip("\r\n") for line in lines if line.kind != "hidden")
    return "\n".join(shown)
