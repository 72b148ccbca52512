"""A project's review: its findings, and the changes that each verdict stands for."""

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from loresift.change import Change
from loresift.entry import Draft, Entry, Key
from loresift.env import Env
from loresift.reason import Reason, why
from loresift.review.actions import Actions
from loresift.review.finding import Arrival, Bulk, Finding, Redaction
from loresift.review.inbox import Inbox
from loresift.review.model import shipped
from loresift.review.ranking import ranked
from loresift.review.stamps import stamp_of
from loresift.review.verdicts import Verdicts, text_hash, verdict_records
from loresift.storage.folder import Progress
from loresift.stores.store import Store
lazy from loresift.review.admission import objection, resembling
lazy from loresift.review.redaction import plan_redaction
lazy from loresift.review.survey import Survey


class Review:
    """Any thread may use it. It never writes a store: hand its changes to `Project.apply`."""

    def __init__(self, env: Env, stores: Callable[[], Sequence[Store]]) -> None:
        self._env, self._stores = env, stores
        self._working = threading.Lock()
        self._surveyed: Sequence[tuple[object, object]] = []
        self._known: dict[Key, Finding] = {}
        self._verdicts: dict[Store, tuple[object, Verdicts]] = {}
        self._inboxes: dict[Store, Inbox] = {}

    def findings(self, progress: Progress | None = None) -> list[Finding]:
        """Worst first. `progress` may raise to cancel; the next call goes on from there."""
        with self._working:
            verdicts = {store: self._verdicts_of(store) for store in self._stores()}
            state = [
                (store.snapshot, (of_store, stamp_of(store.source.instruction_files())))
                for store, of_store in verdicts.items()
            ]
            if not self._is_current(state):
                found = self._survey.run(verdicts, progress)
                selections = {store.key: store.selection() for store in verdicts if found}
                taught = [v for of_store in verdicts.values() for v in of_store.own.values()]
                self._known = {f.entry.key: f for f in ranked(found, selections, taught)}
                self._surveyed = state
            return list(self._known.values())

    def known(self) -> Mapping[Key, Finding]:
        """What the latest `findings` gave. It never waits."""
        return self._known

    def is_suspect(self, entry: Entry) -> bool:
        """Quick, except for the first call after the entry's store has changed."""
        snapshots = [store.snapshot for store in self._stores()]
        if not _identical(snapshots, [snapshot for snapshot, _ in self._surveyed]):
            self.findings()
        return entry.key in self._known

    def accept(self, findings: Iterable[Finding], *, bulk: bool = False) -> list[Change]:
        """Do what each suggests, except to redact. `bulk` retires where the format asks for it.

        Applying is refused for a finding whose entry, or other entry, has changed since.
        """
        return self._actions().accept(findings, bulk)

    def keep(self, entries: Iterable[Entry]) -> list[Change]:
        """Flag these no more, until their text changes."""
        return self._actions().keep(list(entries))

    def reject(self, entries: Iterable[Entry]) -> list[Change]:
        """Forget these, and know them if they are extracted again."""
        return self._actions().reject(list(entries))

    def retire(self, entries: Iterable[Entry]) -> list[Change]:
        return self._actions().retire(list(entries))

    def merge(
        self, keeper: Entry, others: Iterable[Entry], body: str | None = None
    ) -> list[Change]:
        """Forget `others`, giving `keeper` their tags, refs and pin, and perhaps a new body.

        Raises `Refusal` if the format can't hold that body.
        """
        return self._actions().merge(keeper, list(others), body)

    def redaction(self, finding: Finding) -> Redaction:
        """Applying it can't be undone."""
        return plan_redaction(finding.entry, self._stores())

    def bulk(self, findings: Iterable[Finding]) -> Bulk:
        """Sort findings into those that a bulk accept takes and those that it holds back."""
        actions = self._actions()
        by_hand = {store.key: self._inbox(store).written_by_hand() for store in self._stores()}
        taken, held = [], []
        for finding in findings:
            entry = finding.entry
            if finding.suggestion == "redact":
                held.append((finding, why("review.held-secret")))
            elif entry.pinned:
                held.append((finding, why("review.held-pinned")))
            elif entry.origin == "tool" or text_hash(entry) in by_hand.get(entry.store, ()):
                held.append((finding, why("review.held-by-hand")))
            elif actions.moved_on(finding):
                held.append((finding, why("review.held-changed")))
            else:
                taken.append(finding)
        return Bulk(tuple(taken), tuple(held))

    def inbox(self) -> list[Arrival]:
        """What agents have added or changed since `mark_reviewed`, newest first."""
        found = [
            arrival
            for store in self._stores()
            for arrival in self._inbox(store).arrivals(self._verdicts_of(store))
        ]
        return sorted(found, key=lambda arrival: -arrival.entry.updated)

    def mark_reviewed(self, entries: Iterable[Entry] | None = None) -> None:
        """Take these versions, or all, out of the inbox. Raises `Refusal`."""
        chosen = None if entries is None else list(entries)
        for store in self._stores():
            everything = store.entries.values() if chosen is None else chosen
            if ours := [entry for entry in everything if entry.store == store.key]:
                self._inbox(store).mark(ours)

    def resembling(self, store: Store, draft: Draft) -> list[Entry]:
        """The few entries that a draft seems to repeat or replace. It needs no `findings`."""
        return resembling(store, draft, shipped())

    def admit(self, store: Store, draft: Draft, supersedes: str | None = None) -> Reason | None:
        """Why an agent's candidate must not be stored, or None if it may be."""
        return objection(store, draft, self._verdicts_of(store), shipped(), supersedes or "")

    @cached_property
    def _survey(self) -> Survey:
        return Survey(shipped())

    def _is_current(self, state: Sequence[tuple[object, object]]) -> bool:
        return len(state) == len(self._surveyed) and all(
            new[0] is old[0] and new[1] == old[1]
            for new, old in zip(state, self._surveyed, strict=True)
        )

    def _verdicts_of(self, store: Store) -> Verdicts:
        stamp = stamp_of(record.path for record in verdict_records(store).values())
        kept = self._verdicts.get(store)
        if not kept or kept[0] != stamp:
            kept = self._verdicts[store] = stamp, Verdicts(store)
        return kept[1]

    def _inbox(self, store: Store) -> Inbox:
        return self._inboxes.setdefault(store, Inbox(store))

    def _actions(self) -> Actions:
        return Actions(self._stores(), self._verdicts_of, self._known)


def _identical(these: Sequence[object], those: Sequence[object]) -> bool:
    return list(map(id, these)) == list(map(id, those))
