"""The text that an agent is told, with one entry's part of it pointed out."""

from collections.abc import Collection, Iterator, Sequence

from loresift.entry import Entry
from loresift.selection import Selection
from loresift_tui.i18n import _
from loresift_tui.safe_text import covered
from loresift_tui.text.markdown import plain
from loresift_tui.text.spans import BLANK, Para, para
from loresift_tui.wording import say

_CLUE = 60


def context_page(
    selection: Selection, entry: Entry | None, at_cut: bool, secrets: Collection[str]
) -> tuple[Iterator[Para], int | None]:
    """The paragraphs, and the number of the one to scroll to."""
    notes = [Para([(say(note), "muted")], [("· ", "faint")]) for note in selection.notes]
    notes += [BLANK] * bool(notes)
    lines = selection.text.rstrip("\n").split("\n") if selection.text else []
    own = _line_of(entry, selection, lines) if entry else None
    anchor = max(len(lines) - 3, 0) if at_cut else own

    def paragraphs() -> Iterator[Para]:
        yield from notes
        if not lines:
            yield para(_("Nothing is sent."), "muted")
        for number, paragraph in enumerate(plain(covered("\n".join(lines), secrets))):
            text = paragraph.spans[0][0]
            yield para(text, "accent strong") if number == own else paragraph
        if selection.beyond:
            yield para(
                "── " + _("the cut: the agent never sees what follows") + " ──", "warn strong"
            )
            yield from plain(covered(selection.beyond, secrets), "faint")

    return paragraphs(), None if anchor is None else anchor + len(notes)


def _line_of(entry: Entry, selection: Selection, lines: Sequence[str]) -> int | None:
    clues = (selection.explain(entry).sees or "", f"[{entry.id}]", entry.label, entry.body)
    for clue in filter(None, (clue.strip().partition("\n")[0][:_CLUE] for clue in clues)):
        for number, line in enumerate(lines):
            if clue in line:
                return number
    return None
