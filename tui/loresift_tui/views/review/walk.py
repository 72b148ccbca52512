"""Walking through the findings or the inbox, and keeping both up to date."""

from functools import partial

from textual import events
from textual.app import ComposeResult

from loresift.agent import opinion
from loresift.change import Outcome
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key
from loresift_tui.labels import store_label
from loresift_tui.session import flow
from loresift_tui.text.spans import Line, para
from loresift_tui.views.base import View, entitle
from loresift_tui.views.review.card import card
from loresift_tui.views.review.desk import Desk, queue_row
from loresift_tui.views.review.ending import ending
from loresift_tui.views.review.queue import SURE, Item, Queue
from loresift_tui.views.review.sitting import Sitting, Tally
from loresift_tui.widgets.row_list import RowList

_LEAST_FOR_BOTH_PANES = 19
_LEAST_FOR_PAGING = 12


class Walk(View):
    BINDINGS = [
        key("space,down,j", "skip", N_("Skip for now"), id="review.skip", hint=N_("skip"), rank=1),
        key(
            "up,k,backspace", "step_back", N_("Go back one"), id="review.back",
            hint=N_("previous"), rank=1,
        ),
        key("g,home", "rewind", N_("Go to the first one left"), id="review.rewind"),
        key("G,end", "finish", N_("Go to the summary"), id="review.finish"),
        key("pagedown,ctrl+d", "read_on(1)", N_("Scroll the text down"), id="review.down"),
        key("pageup,ctrl+u", "read_on(-1)", N_("Scroll the text up"), id="review.up"),
        key(
            "i", "inbox", N_("Inbox: what agents added or changed"), id="review.inbox",
            hint=N_("inbox"),
        ),
        key("i", "findings", N_("Back to the findings"), id="review.queue", hint=N_("findings")),
    ]  # fmt: skip

    def __init__(self) -> None:
        super().__init__()
        self._desk = Desk()
        self._list: RowList[Item | None] = RowList(self._paint, id)
        self._list.can_focus = False
        self.has_model = False
        self._begin()

    def _begin(self) -> None:
        self.sitting = Sitting(self.session)
        self.queue = self.sitting.findings
        self._tally: Tally | None = None
        self._may_rerank = self._awaits_return = False

    def compose(self) -> ComposeResult:
        yield from (self._desk, self._list.add_class("pane"))

    def open(self) -> None:
        self._may_rerank = True
        if self.queue.current is None:
            self.queue.rewind()
        super().open()

    def update(self) -> None:
        if self.sitting.project is not self.project:
            self.sitting.file_kept()
            self._begin()
        self._show_queue()
        self._catch_up()

    def reverted(self, outcome: Outcome) -> None:
        sitting = self.sitting
        if (verdict := sitting.revert(outcome)) and verdict.words:
            item = next(iter(verdict.words))
            self.queue = sitting.inbox if item in sitting.inbox else sitting.findings
            self.queue.current = item
            if not item.is_open:
                self.queue.advance()
        else:
            self._awaits_return = outcome.step is not None
        self._tally = None
        self._show_queue()

    def on_hide(self) -> None:
        self.sitting.file_kept()

    on_unmount = on_hide

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.height < _LEAST_FOR_BOTH_PANES, "-short")

    def on_row_list_clicked(self, message: RowList.Clicked) -> None:
        self.queue.go_to(message.source.cursor)
        self.moved()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        match action:
            case "skip" | "finish":
                return self.queue.current is not None
            case "step_back" | "rewind":
                return bool(self.queue.items)
            case "inbox" | "findings":
                return (action == "findings") == self.in_inbox
        return super().check_action(action, parameters)

    @property
    def in_inbox(self) -> bool:
        return self.queue is self.sitting.inbox

    def action_skip(self) -> None:
        self.queue.skip()
        self.moved()

    def action_step_back(self) -> None:
        self.queue.back()
        self.moved()

    def action_rewind(self) -> None:
        self.queue.rewind()
        self.moved()

    def action_finish(self) -> None:
        self.queue.current = None
        self.moved()

    def action_read_on(self, direction: int) -> None:
        sheet = self._desk.sheet
        sheet.action_step(direction * max(sheet.size.height // 2, 1))

    def action_inbox(self) -> None:
        self._turn_to(self.sitting.inbox)

    def action_findings(self) -> None:
        self._turn_to(self.sitting.findings)

    def moved(self) -> None:
        """The place in the queue has changed, and perhaps a verdict."""
        self._awaits_return = False
        self._tally = None
        self.redraw()
        if self.queue.current is None:
            self._catch_up()

    def redraw(self) -> None:
        queue, project = self.queue, self.project
        if (height := self._list.size.height) < _LEAST_FOR_PAGING:
            self._list.top = queue.position - height // 4  # what comes next stays in sight
        self._list.move_to(queue.position)
        self._list.redraw()
        title, where = _("Inbox") if self.in_inbox else _("Review"), ""
        if item := queue.current:
            store = project.store(item.entry.store)
            self.session.look_at(store)
            place = _("{place:,} of {count:,}")
            place = place.format(place=queue.position + 1, count=len(queue.items))
            title, where = f"{title} · {place}", store_label(project, store)
            self._desk.show(queue, partial(card, project, item))
        elif queue.is_loaded:
            self._desk.show(queue, lambda _width: ending(self.sitting, queue, self._tally))
        else:
            self._desk.show(queue, lambda _width: [para(_("Reviewing…"), "muted")])
        entitle(self._desk, title, where)
        self._count()
        self.set_class(queue.current is None, "-ended")
        self.refresh_bindings()

    def _count(self) -> None:
        left, sure = self.queue.left(), 0 if self.in_inbox else self.queue.left(SURE)
        words = _("{left:,} left, {sure:,} sure") if sure else _("{left:,} left")
        entitle(self._list, words.format(left=left, sure=sure))

    def _turn_to(self, queue: Queue) -> None:
        self.queue = queue
        if queue.current is None:
            queue.rewind()
        self.update()

    def _show_queue(self) -> None:
        items = self.queue.items
        self._list.show([*items, None] if items else ())
        self.set_class(not items, "-empty")
        self.redraw()

    @flow(latest=True)
    async def _catch_up(self) -> None:
        """A review that missed a verdict is dropped: writing that verdict starts another."""
        session, sitting = self.session, self.sitting
        passed = len(sitting.verdicts)

        def take_in(queue: Queue, fresh: list[Item]) -> bool:
            if len(sitting.verdicts) != passed:
                return False
            opened = queue.take_in(fresh, rerank=self._may_rerank)
            if opened and self._awaits_return and queue is self.queue:
                queue.current = opened[0]
            return True

        if sitting.unwritten:
            return
        self.has_model = await session.run("read", lambda: opinion.available(sitting.project))
        label = "" if sitting.findings.is_loaded else _("Reviewing")
        found = await session.run_long("review", label, sitting.find)
        if not take_in(sitting.findings, found):
            return
        if self.in_inbox or self.queue.current is None:
            if not take_in(sitting.inbox, await session.run("review", sitting.arrivals)):
                return
            self._show_queue()
            self._tally = await session.run("review", sitting.tally)
        self._may_rerank = self._awaits_return = False
        self._show_queue()

    def _paint(self, item: Item | None, width: int) -> Line:
        return queue_row(self.project, item, width)
