"""The panes of the review: the current item with its keys, and the queue around it."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from textual.app import ComposeResult
from textual.containers import Vertical

from loresift.project import Project
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key_for, offers
from loresift_tui.safe_text import shown_line
from loresift_tui.text.spans import Line, Para, spread
from loresift_tui.views.entry_row import mark_span
from loresift_tui.views.review.queue import Item
from loresift_tui.views.review.words import DONE, SUGGESTED, badge
from loresift_tui.widgets import bars
from loresift_tui.widgets.page import Page

_OTHER_VERDICTS = {
    "review.keep": N_("keep"),
    "review.forget": N_("forget"),
    "review.retire": N_("retire"),
    "review.edit": N_("edit"),
    "review.merge": N_("merge"),
    "review.opinion": N_("ask the model"),
}


class Sheet(Page, can_focus=False):
    """A page whose text is laid out for its width."""

    def __init__(self) -> None:
        super().__init__()
        self._write: Callable[[int], Iterable[Para]] = lambda _width: ()

    def lay_out(self, write: Callable[[int], Iterable[Para]], *, keep_scroll: bool) -> None:
        self._write = write
        self.show(write(self.size.width - 2), keep_scroll=keep_scroll)

    def on_resize(self) -> None:
        self.lay_out(self._write, keep_scroll=True)


class Desk(Vertical, can_focus=True):
    """The suggestion is always in the same place, however long the text above it."""

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.sheet = Sheet()
        self._item: Item | None = None
        self._bars = bars.Bar(self._suggestion), bars.Bar(self._alternatives)

    def compose(self) -> ComposeResult:
        yield from (self.sheet, *self._bars)

    def show(self, item: Item | None, write: Callable[[int], Iterable[Para]]) -> None:
        self.sheet.lay_out(write, keep_scroll=item is self._item)
        self._item = item
        self.set_class(item is None, "-bare")
        for bar in self._bars:
            bar.redraw()

    def _suggestion(self, _width: int) -> list[bars.Item]:
        if (item := self._item) is None:
            return []
        if word := item.word:
            advice = " · " + _("another key changes that") if item.takes_verdict else ""
            done = "✓ " + _(DONE[word]).capitalize()
            return [bars.Item([(done, "good strong"), (advice, "muted")])]
        if item.lapsed:
            return [bars.Item([(_("Settled meanwhile: nothing to decide"), "muted")])]
        action = "redact" if item.suggestion == "redact" else "accept"
        line = [(f" {key_for(f'review.{action}')} ", "tab"), (" ", "")]
        return [bars.Item([*line, (_(SUGGESTED[item.suggestion]), "strong")], action, self.parent)]

    def _alternatives(self, _width: int) -> list[bars.Item]:
        offered = {offer.binding.id: offer for offer in offers(self.screen)}
        return [
            bars.Item(
                [(" " + offer.keys[0], "key"), (f" {_(words)} ", "muted")],
                offer.binding.action,
                offer.node,
            )
            for id, words in _OTHER_VERDICTS.items()
            if (offer := offered.get(id))
        ]


def queue_row(project: Project, item: Item | None, width: int) -> Line:
    """None is the end of the queue."""
    if item is None:
        return [("  " + _("Summary"), "faint")]
    label = shown_line(item.entry.label)[: width + 1] or _("(empty)")
    mark = mark_span(project.injection(item.entry)) if item.is_open else ("  ", "")
    doubted = item.is_open and item.opinion is not None and item.opinion.verdict == "keep"
    right = [*[(f"» {_('keep')} ", "accent")] * doubted, badge(item)]
    return spread([mark, (label, "" if item.is_open else "faint")], right, width)
