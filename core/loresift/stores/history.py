"""The steps of several stores as one history, and which of them undo and redo take."""

from collections.abc import Collection, Sequence

from msgspec import Struct
from msgspec.structs import replace

from loresift.change import Step
from loresift.storage.journal import Effect
from loresift.stores.recovery import assess
from loresift.stores.store import Store


class Past(Struct, frozen=True):
    step: Step
    stores: tuple[Store, ...]
    reverted: bool = False
    """A later step has reverted this one, so undo and redo pass over it."""
    partly: bool = False
    """Reverting left some of its entries as they were. Named by its id, it can be tried again."""
    undone: bool = False
    """Its effect is gone now: reverted, and not brought back by a redo."""

    def effects(self) -> list[tuple[Store, Effect]]:
        found = ((store, _effect(store, self.step.id)) for store in self.stores)
        return [(store, effect) for store, effect in found if effect]


def read_history(stores: Sequence[Store]) -> list[Past]:
    """Newest first. A step that a crash cut short counts for what reached the disk."""
    merged: dict[str, Past] = {}
    finished: set[tuple[str, str | None]] = set()
    for store in stores:
        pending = (assess(store, *part) for part in store.journal.pending())
        steps = {step.id: step for step in (landed[0] for landed in pending if landed)}
        steps |= {step.id: step for step in store.journal.steps()}
        finished |= {(store.key, step.reverts) for step in steps.values() if step.complete}
        for step in steps.values():
            if earlier := merged.get(step.id):
                merged[step.id] = Past(join(earlier.step, step), (*earlier.stores, store))
            else:
                merged[step.id] = Past(step, (store,))
    history = []
    reverters: dict[str, list[Past]] = {}
    for id in sorted(merged, reverse=True):
        past = merged[id]
        # An undo that was cut short leaves the step open, so that the next one finishes it.
        if id in reverters and all((store.key, id) in finished for store in past.stores):
            partly = sum(later.step.count for later in reverters[id]) < past.step.count
            past = replace(past, reverted=True, partly=partly, undone=not reverters[id][0].undone)
        if past.step.reverts:
            reverters.setdefault(past.step.reverts, []).append(past)
        history.append(past)
    # An undo that found nothing to write is recorded only to close its step.
    return [
        past for past in history if past.step.subject or past.step.count or not past.step.reverts
    ]


def join(step: Step, share: Step) -> Step:
    """One step from the shares that two stores hold of it."""
    first = max(step, share, key=lambda part: (bool(part.count), bool(part.subject)))
    return replace(first, count=step.count + share.count, complete=step.complete and share.complete)


def next_to_undo(history: Sequence[Past], own: Collection[str]) -> Past | None:
    """The latest of our `own` steps, else the latest by a person."""
    open_steps = [
        past
        for past in history
        if not past.reverted and past.step.action != "undo" and past.step.undoable
    ]
    return _latest(open_steps, own)


def next_to_redo(history: Sequence[Past], own: Collection[str]) -> Past | None:
    """The latest undo, unless a person has made a new change since."""
    open_undos = []
    for past in history:
        if past.step.action == "do" and past.step.actor.kind == "person":
            break
        if past.step.action == "undo" and not past.reverted:
            open_undos.append(past)
    return _latest(open_undos, own)


def _latest(candidates: Sequence[Past], own: Collection[str]) -> Past | None:
    ours = (past for past in candidates if past.step.id in own)
    by_a_person = (past for past in candidates if past.step.actor.kind == "person")
    return next(ours, None) or next(by_a_person, None)


def _effect(store: Store, id: str) -> Effect | None:
    for step, effect in store.journal.pending():
        if step.id == id:
            landed = assess(store, step, effect)
            return landed[1] if landed else None
    return store.journal.effect(id)
