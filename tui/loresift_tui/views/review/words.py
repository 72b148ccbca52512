"""What each verdict is called, before and after."""

from loresift.review.finding import HARMFUL
from loresift_tui.i18n import N_, _
from loresift_tui.text.spans import Span
from loresift_tui.views.review.queue import Item, Word
from loresift_tui.wording import name_of

SUGGESTED: dict[Word, str] = {
    "keep": N_("Keep it"),
    "forget": N_("Forget it"),
    "retire": N_("Retire it: it stays on file, but isn't sent"),
    "merge": N_("Merge this copy into the one to keep"),
    "supersede": N_("Mark it as replaced by the later entry"),
    "fix-ref": N_("Point it to the new path"),
    "redact": N_("Erase the credential (asks first)"),
}
DONE: dict[Word, str] = {
    "keep": N_("kept"),
    "forget": N_("forgotten"),
    "retire": N_("retired"),
    "merge": N_("merged"),
    "supersede": N_("superseded"),
    "fix-ref": N_("fixed"),
    "redact": N_("redacted"),
    "edit": N_("edited"),
}


def badge(item: Item) -> Span:
    """An item's state in a word."""
    if word := item.word:
        return "✓ " + _(DONE[word]), "good"
    if item.lapsed:
        return _("settled"), "faint"
    if finding := item.finding:
        return name_of(finding.reason) + "?" * (not finding.sure), reason_ink(item)
    return _("changed") if item.arrival and item.arrival.changed else _("new"), "link"


def reason_ink(item: Item) -> str:
    return "bad" if item.finding and item.finding.reason in HARMFUL else "warn"
