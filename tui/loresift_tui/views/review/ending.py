"""The end of a queue: what was freed, what reaches the agent now, and what is left."""

from collections.abc import Iterator

from loresift.project import Project
from loresift_tui.i18n import _, ngettext
from loresift_tui.keys import key_for
from loresift_tui.labels import store_label
from loresift_tui.safe_text import shown_label
from loresift_tui.text.spans import BLANK, Para, joined, para
from loresift_tui.views.entry_row import mark_span
from loresift_tui.views.review.queue import Queue
from loresift_tui.views.review.sitting import Sitting, Tally
from loresift_tui.views.review.words import DONE
from loresift_tui.wording import say
from loresift_tui.wording.amounts import amount


def ending(sitting: Sitting, queue: Queue, tally: Tally | None) -> Iterator[Para]:
    """Without a tally, verdicts are still being written or counted."""
    left = queue.left()
    yield _headline(sitting, queue, left)
    for store in sitting.project.stores:
        if cause := store.snapshot.unreadable:
            yield Para([(_("Not reviewed: {cause}").format(cause=say(cause)), "")], [("✗ ", "bad")])
    if tally is None and sitting.verdicts:
        yield para(_("Saving…") if sitting.unwritten else _("Counting…"), "muted")
    if tally and tally.words:
        counts = (f"{count:,} {_(DONE[word])}" for word, count in tally.words.most_common())
        yield Para(joined([(text, "")] for text in counts))
        yield from _freed(sitting.project, tally)
    yield BLANK
    if left:
        words = ngettext("go to the one that is left", "go through the {count:,} left", left)
        yield _offer("review.rewind", words.format(count=left))
    yield from _other_queue(sitting, queue)
    if tally and (count := len(tally.gained)):
        heading = ngettext(
            "{count:,} good entry now reaches the agent",
            "{count:,} good entries now reach the agent",
            count,
        )
        yield from (BLANK, para(heading.format(count=count), "good strong"))
        for move in tally.gained:
            whole = [(" " + _("(now in full)"), "faint")] * (move.before == "partial")
            yield Para([(shown_label(move.entry)[:160], ""), *whole], [mark_span(move.after)])


def _headline(sitting: Sitting, queue: Queue, left: int) -> Para:
    if left:
        return para(_("The end of the queue."), "strong")
    if any(store.snapshot.unreadable for store in sitting.project.stores):
        return para(_("Nothing is left in the stores that can be read."), "strong")
    if not queue.items and not any(store.entries for store in sitting.project.stores):
        return para(_("There are no memories to review yet."), "strong")
    if queue is sitting.inbox:
        words = _("No agent has added or changed anything since your last review.")
    else:
        words = _("No noise was found.")
    return Para([(_("All reviewed.") if queue.items else words, "strong")], [("✓ ", "good")])


def _freed(project: Project, tally: Tally) -> Iterator[Para]:
    if tally.cleared_bytes > sum(tally.freed.values()):
        size = amount(tally.cleared_bytes, "bytes")
        yield para(_("Cleared {amount} of text.").format(amount=size), "muted")
    for store, cost in tally.freed.items():
        chosen = store.selection()
        words = _("Freed {amount} of context in {store}.").format(
            amount=("" if chosen.exact else "≈ ") + amount(cost, chosen.unit),
            store=store_label(project, store),
        )
        yield para(words, "good")


def _other_queue(sitting: Sitting, queue: Queue) -> Iterator[Para]:
    if queue is sitting.inbox:
        id, count = "review.queue", sitting.findings.left()
        words = ngettext("{count:,} finding is waiting", "{count:,} findings are waiting", count)
    else:
        id, count = "review.inbox", sitting.inbox.left()
        words = ngettext(
            "the inbox: {count:,} entry is new or changed",
            "the inbox: {count:,} entries are new or changed",
            count,
        )
    yield _offer(id, words.format(count=count)) if count else _offer("back", _("back to Memories"))


def _offer(id: str, words: str) -> Para:
    return Para([(words, "muted")], [(key_for(id) + " ", "key")])
