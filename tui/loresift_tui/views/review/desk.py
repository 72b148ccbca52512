"""The panes of the review: the current item with its keys, and the queue around it."""

from collections.abc import Callable, Iterable, Mapping

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.geometry import Size

from loresift.project import Project
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key_for, offers
from loresift_tui.safe_text import shown_label
from loresift_tui.text.spans import Line, Para, spread
from loresift_tui.views.entry_row import mark_span
from loresift_tui.views.review.queue import Item, Queue
from loresift_tui.views.review.words import DONE, SUGGESTED, badge
from loresift_tui.widgets import bars
from loresift_tui.widgets.page import Page

_OTHER_VERDICTS = {
    "review.keep": N_("keep"),
    "review.forget": N_("forget"),
    "review.retire": N_("retire"),
    "review.edit": N_("edit"),
    "review.merge": N_("merge"),
    "review.opinion": N_("opinion"),
}


class Sheet(Page, can_focus=False):
    """A page whose text is laid out for its width."""

    def __init__(self, laid_out: Callable[[], None]) -> None:
        super().__init__()
        self._laid_out = laid_out
        self._write: Callable[[int], Iterable[Para]] = lambda _width: ()

    @property
    def overflows(self) -> bool:
        width, height = self.size
        return height > 0 and self.length(max(width - 1, 1), self.top + height) > height

    def lay_out(self, write: Callable[[int], Iterable[Para]], *, keep_scroll: bool) -> None:
        self._write = write
        self.show(write(self.size.width - 2), keep_scroll=keep_scroll)
        self._laid_out()

    def resized(self, size: Size) -> None:
        self.lay_out(self._write, keep_scroll=True)


class Desk(Vertical, can_focus=True):
    """The suggestion is always in the same place, however long the text above it."""

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.sheet = Sheet(self._redraw_bars)
        self._queue = Queue()
        self._item: Item | None = None
        self._bars = bars.Bar(self._suggestion), bars.Bar(self._alternatives)

    def compose(self) -> ComposeResult:
        yield from (self.sheet, Vertical(*self._bars, classes="verdicts"))

    def show(self, queue: Queue, write: Callable[[int], Iterable[Para]]) -> None:
        stays = queue.current is self._item
        self._queue, self._item = queue, queue.current
        self.set_class(queue.current is None, "-bare")
        self.sheet.lay_out(write, keep_scroll=stays)

    def _redraw_bars(self) -> None:
        for bar in self._bars:
            bar.redraw()

    def _suggestion(self, width: int) -> list[bars.Item]:
        if (item := self._item) is None:
            return []
        action = "redact" if item.suggestion == "redact" else "accept"
        line = [(f" {key_for(f'review.{action}')} ", "tab"), (" ", "")]
        line.append((_(SUGGESTED[item.suggestion]), "strong"))
        if word := item.word:
            advice = " · " + _("another key changes that") if item.takes_verdict else ""
            line = [(" ✓ " + _(DONE[word]).capitalize(), "good strong"), (advice, "muted")]
        elif item.lapsed:
            line = [(" " + _("Settled meanwhile: nothing to decide"), "muted")]
        more = [_hint(key_for("review.down"), _("more"), "read_on(1)", self)] * self.sheet.overflows
        return _spaced([bars.Item(line, action * item.is_open, self.parent)], more, width)

    def _alternatives(self, width: int) -> list[bars.Item]:
        offered = {offer.binding.id: offer for offer in offers(self.screen)}

        def hints(wanted: Mapping[str, str]) -> list[bars.Item]:
            return [
                _hint(offer.keys[0], words, offer.binding.action, self)
                for id, words in wanted.items()
                if (offer := offered.get(id))
            ]

        verdicts = hints({id: _(words) for id, words in _OTHER_VERDICTS.items()})
        return _spaced(verdicts, hints(self._groups()), width)

    def _groups(self) -> dict[str, str]:
        """The groups of the current item that hold more than it."""
        if (item := self._item) is None or not item.is_open:
            return {}
        batch = _("compaction") if item.entry.extra.get("compaction") else _("session")
        names = {"cluster": _("cluster"), "batch": batch}
        return {
            f"review.{group[0]}": f"{names[group[0]]} ({count:,})"
            for group in item.groups
            if group[0] in names and (count := self._queue.left(group)) > 1
        }


def _hint(key: str, words: str, action: str, desk: Desk) -> bars.Item:
    return bars.Item([(" " + key, "key"), (f" {words} ", "muted")], action, desk.parent)


def _spaced(left: list[bars.Item], right: list[bars.Item], width: int) -> list[bars.Item]:
    """`right` goes to the far end, as much of it as fits."""
    while (gap := width - bars.width_of_items(left + right)) < 0 and right:
        right = right[:-1]
    return [*left, bars.Item([(" " * gap, "")]), *right]


def queue_row(project: Project, item: Item | None, width: int) -> Line:
    """None is the end of the queue."""
    if item is None:
        return [("  " + _("Summary"), "faint")]
    label = shown_label(item.entry)[: width + 1] or _("(empty)")
    mark = mark_span(project.injection(item.entry)) if item.is_open else ("  ", "")
    doubted = item.is_open and item.opinion is not None and item.opinion.verdict == "keep"
    right = [*[(f"› {_('keep')} ", "accent")] * doubted, badge(item)]
    return spread([mark, (label, "" if item.is_open else "faint")], right, width)
