"""One sitting: the two queues, the writing of verdicts, and what they have achieved."""

import contextlib
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from loresift.change import Change, Outcome
from loresift.entry import ACTIVE, Key
from loresift.reason import Refusal
from loresift.review import Finding, text_of
from loresift.selection import Move, Selection
from loresift.storage.folder import Progress
from loresift.stores.store import Store
from loresift_tui.i18n import ngettext
from loresift_tui.session import Session
from loresift_tui.views.review.queue import Item, Queue, Verdict, Word

type Plan = Callable[[], Sequence[Change]]

_LABELS: dict[Word, str] = {"supersede": "retire", "fix-ref": "fix"}


class Tally(NamedTuple):
    words: Counter[Word]
    cleared_bytes: int
    freed: dict[Store, int]
    """How much of each store's context the cleared entries took, in its selection's unit."""
    gained: list[Move]


class Sitting:
    def __init__(self, session: Session) -> None:
        self._session, self.project = session, session.project
        self.findings, self.inbox = Queue(), Queue()
        self.unwritten = 0
        self.verdicts: list[Verdict] = []
        self._by_step: dict[str, Verdict] = {}
        self._at_first: dict[str, Selection] = {}

    def find(self, progress: Progress) -> list[Item]:
        return [Item(found.entry, found) for found in self.project.review.findings(progress)]

    def arrivals(self) -> list[Item]:
        review = self.project.review
        known = review.known()
        return [Item(new.entry, known.get(new.entry.key), new) for new in review.inbox()]

    def changes_for(self, item: Item, word: Word) -> list[Change]:
        review = self.project.review
        if item.finding and word == item.suggestion:
            return review.accept([item.finding])
        plain = {"keep": review.keep, "forget": review.reject, "retire": review.retire}
        return plain[word]([item.entry])

    def word_in_bulk(self, finding: Finding) -> Word:
        retires = self.project.store(finding.entry.store).source.traits.bulk_retires
        drops = finding.suggestion in ("forget", "merge")
        return "retire" if retires and drops else finding.suggestion

    def pass_verdict(self, words: dict[Item, Word], plan: Plan) -> Awaitable[None]:
        """Mark the items at once, and write in the background. What is refused opens again."""
        earlier = next(iter(words)).verdict
        self.unwritten += 1
        return self._record(self._impose(Verdict(words)), earlier, plan)

    def note_saved(self, item: Item, word: Word, outcome: Outcome) -> None:
        """A form has written the verdict."""
        self._remember(self._impose(Verdict({item: word}, outcome)), outcome)

    def revert(self, outcome: Outcome) -> Verdict | None:
        """Follow an undo or a redo. Gives the verdict that it concerns, if it is one of ours."""
        step = outcome.step
        if not (step and (verdict := self._by_step.get(step.reverts or ""))):
            return None
        self._remember(verdict, outcome)
        if step.action == "undo":
            verdict.lift()
        else:
            verdict.impose()
        return verdict

    def file_kept(self) -> None:
        """Give the inbox the texts that were kept, so that it can show what changes in them."""
        kept = [item.entry for item in self._judged() if item.word == "keep"]

        def file() -> None:
            with contextlib.suppress(Refusal):  # the keeps stand; only a later diff is lost
                self.project.review.mark_reviewed(kept)

        if kept:
            self._session.run("write", file)

    def tally(self) -> Tally:
        judged = self._judged()
        words = Counter(word for item in judged if (word := item.word))
        cleared = [i.entry for i in judged if i.word != "edit" and not self._is_active(i.entry.key)]
        freed: dict[Store, int] = {}
        for entry in cleared:
            at_first = self._at_first.get(entry.store)
            if at_first and at_first.mark(entry) in ("full", "partial"):
                store = self.project.store(entry.store)
                freed[store] = freed.get(store, 0) + at_first.explain(entry).cost
        size = sum(len(text_of(entry).encode(errors="replace")) for entry in cleared)
        return Tally(words, size, freed, self._gained())

    def _impose(self, verdict: Verdict) -> Verdict:
        verdict.impose()
        self.verdicts.append(verdict)
        for item, word in verdict.words.items():
            for queue in (self.findings, self.inbox) if word != "keep" else ():
                queue.set_aside(item.entry.key)
        return verdict

    async def _record(self, verdict: Verdict, earlier: Verdict | None, plan: Plan) -> None:
        try:
            outcome = await self._session.write(lambda: self._write(verdict, earlier, plan))
        finally:
            self.unwritten -= 1
            self._reopen_refused(verdict)
        # The step's own count includes the entries that took in a copy's tags.
        count = len(verdict.words)
        done = ngettext("Accepted {count:,} finding", "Accepted {count:,} findings", count)
        self._session.report(outcome, done.format(count=count) if count > 1 else "")
        self._remember(verdict, outcome)

    def _write(self, verdict: Verdict, earlier: Verdict | None, plan: Plan) -> Outcome:
        project, (word, *more) = self.project, verdict.words.values()
        if earlier and earlier.outcome and earlier.outcome.step:
            project.changes.undo(earlier.outcome.step.id).or_raise()
        changes = plan()  # only now, as it builds on the verdicts before it
        for key in {change.store for change in changes}:
            self._at_first.setdefault(key, project.store(key).selection())
        label = "review" if more else _LABELS.get(word, word)
        verdict.outcome = project.apply(changes, label, atomic=not more)
        return verdict.outcome

    def _reopen_refused(self, verdict: Verdict) -> None:
        outcome = verdict.outcome
        if outcome is None or (outcome.refusals and not outcome.step):
            verdict.lift()
            return
        changes = [result.change for result in outcome.results if result.refusal]
        refused = {(getattr(change, "store", ""), getattr(change, "id", "")) for change in changes}
        for item in list(verdict.words):
            if item.verdict is verdict and item.entry.key in refused:
                item.verdict = None
                del verdict.words[item]

    def _remember(self, verdict: Verdict, outcome: Outcome) -> None:
        if outcome.step:
            self._by_step[outcome.step.id] = verdict

    def _judged(self) -> list[Item]:
        return [item for item in (*self.findings.items, *self.inbox.items) if item.verdict]

    def _is_active(self, key: Key) -> bool:
        entry = self.project.get(key)
        return entry is not None and entry.status == ACTIVE

    def _gained(self) -> list[Move]:
        """The entries that a verdict let in, that are still there, and that aren't flagged."""
        project, flagged = self.project, self.project.review.known()
        outcomes = (verdict.outcome for verdict in list(self.verdicts) if verdict.outcome)
        keys = {move.entry.key: None for o in outcomes for move in o.moves if move.gained}
        moves = (
            Move(entry, self._at_first[entry.store].mark(entry), project.injection(entry))
            for entry in filter(None, map(project.get, keys))
            if entry.store in self._at_first and entry.key not in flagged
        )
        return [move for move in moves if move.gained]
