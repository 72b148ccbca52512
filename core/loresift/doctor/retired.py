"""What someone retired on purpose is no fault, and no fix may bring it back."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from loresift.change import RESTORE, Act, Change
from loresift.entry import ACTIVE
from loresift.report import Diagnosis
from loresift.stores.history import read_history
from loresift.stores.store import Store


def sparing_retired(store: Store, diagnoses: Sequence[Diagnosis]) -> Iterator[Diagnosis]:
    """Only the journal can tell, where a format's files show retired and mislaid alike."""
    restoring = any(_restored(change) for found in diagnoses for change in found.fix)
    retired = _retired_by_a_step(store) if restoring else set()
    for found in diagnoses:
        fix = tuple(change for change in found.fix if _restored(change) not in retired)
        if fix == found.fix or not retired.issuperset(found.ids):
            yield replace(found, fix=fix)


def _restored(change: Change) -> str | None:
    return change.id if isinstance(change, Act) and change.verb == RESTORE else None


def _retired_by_a_step(store: Store) -> set[str]:
    return {
        delta.id
        for past in read_history([store])
        if not past.undone and past.step.action != "undo"
        for _, effect in past.effects()
        for delta in effect.deltas
        if delta.after and delta.after.entry.status != ACTIVE
        if delta.before is None or delta.before.entry.status == ACTIVE
    }
