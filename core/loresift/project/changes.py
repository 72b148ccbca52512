"""Making, trying, undoing and redoing changes across a project's stores."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce

from msgspec import Struct
from msgspec.structs import replace

from loresift.change import Act, Actor, Change, Outcome, Redact, Result, SetRecord, Step
from loresift.entry import Entry
from loresift.env import Env
from loresift.reason import Refusal
from loresift.selection import Move, Selection
from loresift.storage.journal import Effect, new_step_id
from loresift.stores.erasure import erase_working_copies
from loresift.stores.history import Past, join, next_to_redo, next_to_undo, read_history
from loresift.stores.planning import Plan, Work
from loresift.stores.recovery import settle
from loresift.stores.store import Store
from loresift.stores.writing import commit, exclusive, pass_over

type _Share = tuple[Store, Sequence[Work], Effect | None]
"""One store's part of a step, and the earlier effect that it reverts."""

_PASSING = ("lock.", "write.", "file.", "link.")
"""Refusals after which the same undo may yet succeed."""


class FileDiff(Struct, frozen=True):
    """A file before and after. None stands for absent."""

    path: str
    before: str | None
    after: str | None


class Changes:
    def __init__(self, env: Env, actor: Actor, stores: Callable[[], Mapping[str, Store]]) -> None:
        self._env, self._actor, self._stores = env, actor, stores
        self._own: set[str] = set()
        self._stuck: set[str] = set()

    def apply(
        self,
        changes: Sequence[Change],
        label: str = "",
        *,
        atomic: bool = False,
        actor: Actor | None = None,
    ) -> Outcome:
        """One undo step. What is refused is named in the outcome, and the rest is done.

        With `atomic`, a refusal stops all the changes to that store.
        """
        if not changes:
            return Outcome()
        undoable = not any(isinstance(change, Redact) for change in changes)
        step = Step(
            self._new_id(),
            self._env.clock(),
            actor or self._actor,
            label or _label(changes[0]),
            undoable=undoable,
            targets=len(set(map(_target, changes))),
        )
        shares = [(store, work, None) for store, work in self._by_store(changes)]
        outcome = self._commit(step, shares, atomic)
        order = {id(change): position for position, change in enumerate(changes)}
        results = sorted(outcome.results, key=lambda result: order[id(result.change)])
        return replace(outcome, results=tuple(results))

    def what_if(self, changes: Sequence[Change]) -> Outcome:
        """The outcome that `apply` would have, with nothing written."""
        outcomes = []
        for store, work in self._by_store(changes):
            with store.busy:
                plan = Plan(store, work, self._env.clock(), self._actor)
                moves: Iterable[Move] = ()
                if plan.edits_entries:
                    snapshot = plan.editor.snapshot()
                    after = store.source.select(snapshot, store.ask())
                    moves = _moves(store.selection(), after, snapshot.entries, plan.results)
                outcomes.append(Outcome(tuple(plan.results), None, tuple(moves), tuple(plan.notes)))
        return _merge(outcomes)

    def diffs(self, changes: Sequence[Change]) -> list[FileDiff]:
        """What `apply` would do to each file."""
        diffs = []
        for store, work in self._by_store(changes):
            with store.busy:
                for write in Plan(store, work, self._env.clock(), self._actor).writes():
                    diffs.append(FileDiff(str(write.path), _text(write.before), _text(write.after)))
        return diffs

    def history(self) -> list[Past]:
        """Newest first."""
        return read_history(list(self._stores().values()))

    def undo(self, step_id: str | None = None) -> Outcome:
        """Revert the given step, else our own latest, else the project's latest by a person."""
        if step_id:
            return self._revert(self._find(step_id))
        if past := next_to_undo(self._open_history(), self._own):
            return self._revert(past)
        raise Refusal("undo.nothing")

    def redo(self) -> Outcome:
        if past := next_to_redo(self._open_history(), self._own):
            return self._revert(past)
        raise Refusal("redo.nothing")

    def purge(self, entry_id: str | None = None) -> int:
        """Erase all that we keep about the stores, or one entry. Returns the steps affected."""
        affected = 0
        for store in self._stores().values():
            erase_working_copies(store, entry_id)
            if store.journal.folder.is_dir():
                with exclusive(store):
                    settle(store)
                    affected += store.journal.purge(entry_id)
        return affected

    def _new_id(self) -> str:
        return new_step_id(store.journal for store in self._stores().values())

    def _open_history(self) -> list[Past]:
        # A step that could not be reverted at all must not bar the way to earlier ones.
        return [past for past in self.history() if past.step.id not in self._stuck]

    def _find(self, step_id: str) -> Past:
        found = [past for past in self.history() if past.step.id.endswith(step_id)]
        if len(found) != 1:
            raise Refusal("undo.unknown-step", step=step_id)
        if found[0].reverted and not found[0].partly:
            raise Refusal("undo.already", step=step_id)
        if not found[0].step.undoable:
            raise Refusal("undo.impossible", step=step_id)
        return found[0]

    def _revert(self, past: Past) -> Outcome:
        old = past.step
        step = Step(
            self._new_id(),
            self._env.clock(),
            self._actor,
            old.label,
            "redo" if old.action == "undo" else "undo",
            old.id,
            targets=old.targets,
        )
        shares: list[_Share] = [
            (store, [*reversed(effect.deltas), *effect.records], effect)
            for store, effect in past.effects()
        ]
        outcome = self._commit(step, shares, atomic=False)
        if any(refusal.reason.code.startswith(_PASSING) for refusal in outcome.refusals):
            return outcome
        if outcome.step is None and outcome.refusals:
            self._stuck.add(old.id)
            return outcome
        for store in past.stores:
            pass_over(store, step)
        if outcome.step is None:
            raise Refusal("undo.no-effect", label=old.subject)
        return outcome

    def _commit(self, step: Step, shares: Sequence[_Share], atomic: bool) -> Outcome:
        outcomes = []
        for store, work, reverting in shares:
            before = store.selection()
            outcome = commit(store, work, step, atomic=atomic, reverting=reverting)
            if outcome.step:
                self._own.add(step.id)
                moves = _moves(before, store.selection(), store.entries, outcome.results)
                outcome = replace(outcome, moves=tuple(moves))
            outcomes.append(outcome)
        return _merge(outcomes)

    def _by_store(self, changes: Sequence[Change]) -> list[tuple[Store, list[Change]]]:
        stores = self._stores()
        shares: dict[str, list[Change]] = {}
        for change in changes:
            if change.store not in stores:
                names = [store.name for store in stores.values()]
                raise Refusal("store.not-found", name=change.store, choices=names)
            shares.setdefault(change.store, []).append(change)
        return [(stores[key], work) for key, work in shares.items()]


def _label(change: Change) -> str:
    if isinstance(change, Act):
        return change.verb
    return "set" if isinstance(change, SetRecord) else type(change).__name__.lower()


def _target(change: Change) -> object:
    """Alike for changes to one entry. An add names none, so each is its own."""
    return change.store, getattr(change, "id", id(change))


def _moves(
    before: Selection, after: Selection, entries: Mapping[str, Entry], results: Sequence[Result]
) -> list[Move]:
    """An entry that is gone did not "leave the context", nor did one whose id changed."""
    old_marks = dict(before.marks)
    for result in results:
        old_id = getattr(result.change, "id", None)
        if result.entry and old_id in old_marks and old_id != result.entry.id:
            old_marks[result.entry.id] = old_marks.pop(old_id)
    moves = (
        Move(entries[id], old_marks.get(id, "none"), after.marks.get(id, "none"))
        for id in {**after.marks, **old_marks}
        if id in entries
    )
    return [move for move in moves if move.before != move.after]


def _merge(outcomes: Sequence[Outcome]) -> Outcome:
    steps = [outcome.step for outcome in outcomes if outcome.step]
    return Outcome(
        tuple(result for outcome in outcomes for result in outcome.results),
        reduce(join, steps) if steps else None,
        tuple(move for outcome in outcomes for move in outcome.moves),
        tuple(note for outcome in outcomes for note in outcome.notes),
    )


def _text(data: bytes | None) -> str | None:
    return None if data is None else data.decode("utf-8", "replace")
