"""Rewriting, moving and removing a note in the index."""

from difflib import SequenceMatcher
from itertools import takewhile

from loresift.reason import Refusal
from loresift.sources.claude import listing
from loresift.sources.claude.index import Line, has_open_block
from loresift.sources.claude.notes import Note, read_note
from loresift.sources.claude.sheet import Row, Sheet
from loresift.sources.lines import line_end


class Section:
    """The rows under one heading, as they stand now. The sheet's edge heads those under none."""

    def __init__(self, sheet: Sheet, head: Row) -> None:
        self._sheet, self.head = sheet, head
        below = takewhile(lambda row: row.line.kind != "heading", sheet.after(head))
        self._rows = [head, *below]
        self.note = read_note([row.line for row in self._rows], 0, len(self._rows))

    def lines(self, note: Note) -> list[Line]:
        return [row.line for row in self._rows[: note.stop]]

    def rewrite(self, note: Note, title: str, body: str) -> Row:
        """Changes only the lines that differ. Returns the heading's row."""
        sheet = self._sheet
        if body != note.body:
            self._rewrite_body(note, body)
        if title == note.title:
            return self.head
        if self.head is sheet.edge:
            return sheet.splice(self._rows[note.own[0] - 1], 0, sheet.read([f"## {title}", ""]))[0]
        old, above = self.head.line, self.head.above
        end = line_end(old.text)
        if old.is_underlined:
            underlined = sheet.read([title + end, self.head.below.line.text])
            if underlined[0].is_underlined:
                return sheet.splice(above, 2, underlined)[0]
        heading = f"{'#' * old.level} {title}"
        return sheet.splice(above, 1 + old.is_underlined, sheet.read([heading + end]))[0]

    def remove(self, note: Note) -> Row:
        """Topics' lines stay, under their heading. Returns the row above where the note was."""
        if self._is_title() or self._holds_pointers(note):
            self._remove_body(note)
            return self._rows[note.own[0] - 1]
        above = self.head.above
        self._sheet.splice(above, self._size(note), [])
        return above

    def move_up(self, note: Note) -> Row:
        """Returns the heading's row."""
        sheet, blank = self._sheet, self._sheet.read([""])
        if has_open_block(note.body):
            raise Refusal("claude.note-open-block")
        top = listing.top(sheet)
        if self._is_title():
            if self._rows[note.own[0]].above is not top:
                self._remove_body(note)
                sheet.splice(top, 0, [*(self._rows[n].line for n in note.own), *blank])
            return self.head
        # Prose under the title would become part of a note that was put above it.
        headings = [row for row in listing.title_rows(sheet) if row.line.kind == "heading"]
        opening = Section(sheet, headings[-1] if headings else sheet.edge)
        above = opening._rows[opening._size(opening.note) - 1] if opening.note else top
        if above.below is self.head:
            return self.head
        sheet.splice(self.head.above, self._size(note), [])
        gap = [] if above.line.kind in ("blank", "hidden") else blank
        return sheet.splice(above, 0, [*gap, *self.lines(note), *blank])[len(gap)]

    def _rewrite_body(self, note: Note, body: str) -> None:
        sheet = self._sheet
        lines = sheet.read(body.split("\n"))
        if has_open_block(body):
            raise Refusal("claude.note-open-block")
        if any(line.kind == "heading" for line in lines):
            raise Refusal("claude.note-with-heading")
        if not any(line.kind == "prose" for line in lines):
            raise Refusal("claude.note-without-text")
        rows = [self._rows[number] for number in note.own]
        old, new = [row.line.text.rstrip("\r\n") for row in rows], body.split("\n")
        old[0], old[-1] = old[0].lstrip(), old[-1].rstrip()
        for tag, start, stop, new_start, new_stop in SequenceMatcher(None, old, new).get_opcodes():
            if tag != "equal":
                above = rows[start - 1] if start == stop and start else rows[start].above
                self._remove_rows(rows[start:stop])
                sheet.splice(above, 0, lines[new_start:new_stop])

    def _remove_body(self, note: Note) -> None:
        last = note.own[-1] + 1
        opens_with_gap = self._rows[note.own[0] - 1].line.kind == "blank"
        gap = [row for row in self._rows[last : last + 1] if row.line.kind == "blank"]
        self._remove_rows([self._rows[number] for number in note.own] + gap * opens_with_gap)

    def _remove_rows(self, rows: list[Row]) -> None:
        runs: list[list[Row]] = []
        for row in rows:
            if runs and runs[-1][-1].below is row:
                runs[-1].append(row)
            else:
                runs.append([row])
        for run in runs:
            self._sheet.splice(run[0].above, len(run), [])

    def _size(self, note: Note) -> int:
        """The note's rows, with the blank ones after it."""
        blanks = takewhile(lambda row: row.line.kind == "blank", self._rows[note.stop :])
        return note.stop + len(list(blanks))

    def _is_title(self) -> bool:
        return self.head is self._sheet.edge or self.head in listing.title_rows(self._sheet)

    def _holds_pointers(self, note: Note) -> bool:
        return any(line.kind == "pointer" for line in self.lines(note))
