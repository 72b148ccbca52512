"""An entry as one line of a list."""

from loresift.entry import ACTIVE, Entry
from loresift.selection import Injection
from loresift_tui.i18n import _
from loresift_tui.marks import GLYPHS
from loresift_tui.safe_text import shown_label
from loresift_tui.text.spans import Line, Matcher, Span, highlight, spread, width_of
from loresift_tui.wording import name_of
from loresift_tui.wording.amounts import short_age

MARK_INKS: dict[Injection, str] = {
    "full": "good",
    "partial": "good",
    "on-demand": "link",
    "none": "faint",
}
_LEAST_TITLE = 22


def mark_span(mark: Injection) -> Span:
    return GLYPHS[mark] + " ", MARK_INKS[mark]


def label_of(entry: Entry, mark: Injection, width: int, matcher: Matcher | None = None) -> Line:

    label = shown_label(entry)[: width + 1] or _("(empty)")
    return highlight([(label, "muted" if mark == "none" else "")], matcher)


def entry_row(
    entry: Entry,
    mark: Injection,
    width: int,
    now: int,
    *,
    marked: bool = False,
    suspect: bool = False,
    score: float | None = None,
    matcher: Matcher | None = None,
) -> Line:
    when = short_age(entry.updated, now) if score is None else f"{score:.1f}"
    badges: list[Span] = [
        *[(" " + _("noise?"), "warn")] * suspect,
        *[(" " + name_of(entry.status), "warn")] * (entry.status != ACTIVE),
        *[(" " + _("pin"), "accent")]
        * (entry.pinned and (score is not None or matcher is not None)),
        *[(" " + name_of("auto"), "faint")] * (entry.origin == "auto"),
    ]
    while len(badges) > 1 and width - width_of(badges) - 6 < _LEAST_TITLE:
        badges.pop()
    right = [*badges, (" " * max(4 - width_of([(when, "")]), 1) + when, "faint")]
    right[0] = right[0][0][1:], right[0][1]
    tick = [("✓ ", "key")] * marked
    return spread([*tick, mark_span(mark), *label_of(entry, mark, width, matcher)], right, width)
