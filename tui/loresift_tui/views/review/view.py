"""The verdicts. Each key acts at once on the item in sight, and the write follows."""

from collections.abc import Awaitable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from loresift.agent.opinion import second_opinion
from loresift.change import PIN, RETIRE, UNPIN, Act, Outcome
from loresift.review import text_of
from loresift_tui.i18n import N_, _, ngettext
from loresift_tui.keys import key, key_for
from loresift_tui.safe_text import one_line
from loresift_tui.screens.dialogs import confirm
from loresift_tui.session import flow
from loresift_tui.text.spans import para
from loresift_tui.views.review.bulk import BulkList
from loresift_tui.views.review.queue import SURE, Group, Item, Word
from loresift_tui.views.review.redacting import ask_redaction
from loresift_tui.views.review.sitting import Plan
from loresift_tui.views.review.walk import Walk
from loresift_tui.wording import say
lazy from loresift_tui.clipboard import copy, show_for_selecting
lazy from loresift_tui.editing.flows import edit, join
lazy from loresift_tui.views.review.merging import ask_merger

_BULK_HEADINGS = {
    "sure": N_("Accept all sure findings"),
    "cluster": N_("Accept this cluster"),
    "batch": N_("Accept all findings from {name}"),
}


class Review(Walk):
    BINDINGS = [
        key("a,enter", "accept", N_("Accept the suggestion"), id="review.accept"),
        key("K", "judge('keep')", N_("Keep it, until its text changes"), id="review.keep"),
        key("d,delete", "judge('forget')", N_("Forget"), id="review.forget"),
        key("s", "judge('retire')", N_("Retire: keep it, but don't send it"), id="review.retire"),
        key("e", "edit", N_("Edit"), id="review.edit"),
        key("E", "edit(True)", N_("Edit in your own editor"), id="review.editor"),
        key("m", "merge", N_("Merge it with another entry"), id="review.merge"),
        key("p", "pin", N_("Pin or unpin"), id="entry.pin"),
        key("y", "copy", N_("Copy the text"), id="entry.copy"),
        key("Y", "copy(True)", N_("Show the text for selecting"), id="entry.select"),
        key("R", "redact", N_("Redact: erase the credential for good"), id="review.redact"),
        key(
            "A", "bulk('sure')", _BULK_HEADINGS["sure"], id="review.sure",
            hint=N_("accept all sure"), rank=2,
        ),
        key(
            "A", "empty_inbox", N_("Mark the whole inbox as seen"), id="review.seen",
            hint=N_("all seen"), rank=2,
        ),
        key("c", "bulk('cluster')", _BULK_HEADINGS["cluster"], id="review.cluster"),
        key("S", "bulk('batch')", N_("Accept all from this session"), id="review.batch"),
        key("o", "consult", N_("Ask your model for a second opinion"), id="review.opinion"),
        key("O", "consult(True)", N_("Ask your model about all left"), id="review.opinions"),
    ]  # fmt: skip

    def __init__(self) -> None:
        super().__init__()
        self._is_asking = False

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        item = self.queue.current
        if self._is_asking and self.screen.is_active:
            return False  # keys meant for a dialog that is about to open
        match action:
            case "accept" | "copy":
                return item is not None
            case "judge":
                if item is None or not item.takes_verdict:
                    return False
                return parameters != ("retire",) or RETIRE in self._verbs(item)
            case "pin":
                return bool(item and item.is_open and {PIN, UNPIN}.intersection(self._verbs(item)))
            case "edit" | "merge":
                return bool(item and item.is_open)
            case "redact":
                return bool(item and item.is_open and item.suggestion == "redact")
            case "bulk":
                return self._group(str(parameters[0])) is not None
            case "empty_inbox":
                return self.in_inbox and any(self.queue.open_items())
            case "consult":
                return bool(self.has_model and item and item.is_open and item.finding)
        return super().check_action(action, parameters)

    def action_accept(self) -> None:
        if (item := self.queue.current) is None or not item.takes_verdict:
            self.action_skip()
        elif item.suggestion == "redact":
            advice = _("Redacting can't be undone, so it has its own key: {key}")
            self.session.say(advice.format(key=key_for("review.redact")))
        else:
            self.action_judge(item.suggestion)

    def action_judge(self, word: Word) -> None:
        if (item := self.queue.current) and item.word != word:
            # The plan runs later, by when the item may stand for a newer text.
            self._pass({item: word}, partial(self.sitting.changes_for, replace(item), word))
        else:
            self.action_skip()

    @flow()
    async def action_edit(self, external: bool = False) -> None:
        if item := self.queue.current:
            self._note_saved(item, "edit", await edit(self.session, item.entry, external))

    @flow()
    async def action_merge(self) -> None:
        if item := self.queue.current:
            with self._asking():
                merger = await ask_merger(self.session, item.entry, item.other)
            if merger is None:
                return
            keeper, other, joins_texts = merger
            if joins_texts:
                self._note_saved(item, "merge", await join(self.session, keeper, other))
            else:
                self._pass({item: "merge"}, partial(self.project.review.merge, keeper, [other]))

    @flow()
    async def action_pin(self) -> None:
        if item := self.queue.current:
            await self.session.apply([Act(*item.entry.key, UNPIN if item.entry.pinned else PIN)])

    @flow()
    async def action_copy(self, by_hand: bool = False) -> None:
        if (item := self.queue.current) and by_hand:
            show_for_selecting(self, text_of(item.entry))
        elif item:
            await copy(self, text_of(item.entry))

    @flow()
    async def action_redact(self) -> None:
        if (item := self.queue.current) and item.finding:
            with self._asking():
                changes = await ask_redaction(self.session, item.finding)
            if changes:
                self._pass({item: "redact"}, lambda: changes)

    @flow()
    async def action_bulk(self, kind: str) -> None:
        if (group := self._group(kind)) is None:
            return
        review, word_for = self.project.review, self.sitting.word_in_bulk
        items = {item.entry.key: item for item in self.queue.open_items(group)}
        findings = [item.finding for item in items.values() if item.finding]
        heading = _(_BULK_HEADINGS[kind]).format(name=one_line(group[1]))
        with self._asking():
            bulk = await self.session.run("read", lambda: review.bulk(findings))
            ticked = await BulkList(heading, bulk, word_for).ask()
        if ticked:
            words = {items[finding.entry.key]: word_for(finding) for finding in ticked}
            self._pass(words, partial(review.accept, ticked, bulk=True))

    @flow()
    async def action_empty_inbox(self) -> None:
        entries, review = [item.entry for item in self.queue.open_items()], self.project.review
        text = ngettext(
            "{count:,} entry leaves the inbox, until an agent changes it.",
            "{count:,} entries leave the inbox, until an agent changes them.",
            len(entries),
        )
        advice = para(_("No entry is changed, and what is flagged stays flagged."), "muted")
        paragraphs = [para(text.format(count=len(entries))), advice]
        if await confirm(_("Mark the whole inbox as seen"), paragraphs, _("mark as seen")):
            self.action_finish()
            await self.session.write(lambda: review.mark_reviewed(entries))
            self.session.say(_("Marked as seen"))

    @flow()
    async def action_consult(self, about_all: bool = False) -> None:
        queue, project = self.queue, self.project
        items = [
            i for i in queue.open_items() if (not i.opinion if about_all else i is queue.current)
        ]
        asked = {item: item.finding for item in items if item.finding}
        self.session.say(_("Asking the model…"))
        ask = partial(second_opinion, project, list(asked.values()))
        try:
            opinions = await self.session.run_long("opinion", _("Asking the model"), ask)
        finally:
            self.session.say("")
        for item, finding in asked.items():
            if item.entry == finding.entry:
                item.opinion = opinions.by_entry.get(item.entry.key)
        self.redraw()
        if opinions.notes:
            self.app.notify("\n".join(map(say, opinions.notes)), markup=False, timeout=8)
        elif asked and not opinions.by_entry:
            self.session.say(_("The model gave no opinion"))

    def _note_saved(self, item: Item, word: Word, outcome: Outcome | None) -> None:
        if outcome:
            self.sitting.note_saved(item, word, outcome)
            self._go_on()
            self.update()

    def _pass(self, words: dict[Item, Word], plan: Plan) -> None:
        self._see_through(self.sitting.pass_verdict(words, plan))
        self._go_on()

    @flow()
    async def _see_through(self, writing: Awaitable[None]) -> None:
        try:
            await writing
        finally:
            self.redraw()

    def _go_on(self) -> None:
        if (item := self.queue.current) and not item.is_open:
            self.queue.advance()
        self.moved()

    @contextmanager
    def _asking(self) -> Iterator[None]:
        self._is_asking = True
        try:
            yield
        finally:
            self._is_asking = False
            self.redraw()

    def _verbs(self, item: Item) -> Sequence[str]:
        return self.project.store(item.entry.store).verbs(item.entry)

    def _group(self, kind: str) -> Group | None:
        """The current item's group of that kind, if any of it is left."""
        groups = [SURE] * (not self.in_inbox)
        if item := self.queue.current:
            groups += [group for group in item.groups if group != SURE]
        return next((g for g in groups if g[0] == kind and any(self.queue.open_items(g))), None)
