"""One item: what is wrong with it, and the text to check that against."""

from collections.abc import Iterator

from loresift.entry import Entry
from loresift.project import Project
from loresift.review import Arrival, masked, text_of
from loresift_tui.i18n import N_, _
from loresift_tui.marks import MEANINGS
from loresift_tui.safe_text import shown_line
from loresift_tui.text.diff import line_diff
from loresift_tui.text.markdown import markdown
from loresift_tui.text.spans import BLANK, Para, highlight, joined, para
from loresift_tui.views.entry_page import byline
from loresift_tui.views.entry_row import mark_span
from loresift_tui.views.review.pair import pair
from loresift_tui.views.review.queue import Item
from loresift_tui.views.review.words import reason_ink
from loresift_tui.wording import name_of, say

_OPINIONS = {
    "noise": N_("The model takes it for noise."),
    "keep": N_("The model would keep it."),
    "unsure": N_("The model is unsure."),
}


def card(project: Project, item: Item, width: int) -> Iterator[Para]:
    entry, arrival = item.entry, item.arrival
    yield _headline(project, item)
    if item.finding:
        yield para(say(item.finding.evidence), "muted")
    if item.suggestion == "redact":
        yield para(_("Forgetting would leave it in the undo history."), "muted")
    if opinion := item.opinion:
        words = [(_(_OPINIONS[opinion.verdict]), "strong"), (" " + shown_line(opinion.comment), "")]
        yield Para(words, [("› ", "accent")])
    yield BLANK
    if other := item.other:
        caption = _("The later entry") if item.suggestion == "supersede" else _("The one to keep")
        yield from pair(project, (entry, other), (_("This entry"), caption), width)
    if arrival and arrival.before is not None:
        yield from [BLANK] * bool(other)
        yield from line_diff(arrival.before, text_of(masked(entry)))
    elif not other:
        yield from _text(item)
    if not other:
        yield Para(byline(entry, project.env.clock()))


def _headline(project: Project, item: Item) -> Para:
    parts = []
    if item.arrival:
        parts.append([(_arrived(item.arrival), "link strong")])
    if finding := item.finding:
        parts.append([(name_of(finding.reason).capitalize(), reason_ink(item) + " strong")])
        parts.append([(_("sure") if finding.sure else _("likely"), "")])
    if item.entry.pinned or item.entry.origin == "tool":
        parts.append([(name_of("pinned" if item.entry.pinned else "tool"), "accent")])
    if item.is_open:
        mark = project.injection(item.entry)
        words = _("in the context") if mark in ("full", "partial") else _(MEANINGS[mark])
        parts.append([mark_span(mark), (words, "muted")])
    return Para(joined(parts))


def _arrived(arrival: Arrival) -> str:
    return _("Changed since your last review") if arrival.changed else _("New")


def _text(item: Item) -> Iterator[Para]:
    entry = masked(item.entry)
    quote = str(item.finding.evidence.params.get("quote", "")) if item.finding else ""
    quote = quote.strip("…")

    def find_quote(text: str) -> list[tuple[int, int]]:
        start = text.find(quote)
        is_a_part = start >= 0 and 0 < 2 * len(quote) < len(entry.body)
        return [(start, start + len(quote))] * is_a_part

    if _has_own_title(entry):
        yield para(shown_line(entry.title), "strong")
    for paragraph in markdown(entry.body):
        yield paragraph._replace(spans=highlight(paragraph.spans, find_quote))
    for ref in entry.refs:
        yield Para([(shown_line(ref), "muted")], [("→ ", "faint")])


def _has_own_title(entry: Entry) -> bool:
    return text_of(entry) != entry.body.strip()
