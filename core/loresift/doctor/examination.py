"""Runs every check, and leaves one finding for each cause."""

from collections.abc import Iterable, Iterator, Sequence

from loresift.change import Change, SetRecord
from loresift.doctor.debris import DEAD_LOCK, check_debris
from loresift.doctor.entries import check_entries
from loresift.doctor.retired import sparing_retired
from loresift.reason import Problem, why
from loresift.report import Diagnosis
from loresift.stores.store import Store

_WORST_FIRST = ("error", "warning", "note")


def examine(stores: Iterable[Store]) -> list[Diagnosis]:
    """Worst first. Pass the stores that don't exist too, as that can be what is wrong."""
    found: dict[tuple[str, str], Diagnosis] = {}
    for store in stores:
        for diagnosis in _examine(store):
            # Stores can share a file, and all share the settings.
            found.setdefault((diagnosis.path, repr(diagnosis.reason)), diagnosis)
    return sorted(found.values(), key=lambda diagnosis: _WORST_FIRST.index(diagnosis.severity))


def next_fixes(diagnoses: Sequence[Diagnosis]) -> list[Change]:
    """The fixes that can be made as one step. Examine again after it, as more may be left.

    Dead locks go first and alone, as they bar the rest. Of fixes to one file, the first is taken.
    """
    locks = [found for found in diagnoses if found.reason.code == DEAD_LOCK and found.fix]
    changes: list[Change] = []
    taken: set[str] = set()
    for diagnosis in locks or diagnoses:
        records = {change.record for change in diagnosis.fix if isinstance(change, SetRecord)}
        if taken.isdisjoint(records):
            taken |= records
            changes += diagnosis.fix
    return changes


def _examine(store: Store) -> list[Diagnosis]:
    with store.busy:
        snapshot = store.snapshot
        own = list(sparing_retired(store, store.source.check(snapshot, store.ask())))
    own_problem = store.source.user.problem
    problems = [*snapshot.problems, *([own_problem] if own_problem else [])]
    if snapshot.unreadable and all(p.reason != snapshot.unreadable for p in problems):
        problems.append(Problem(str(store.source.path), snapshot.unreadable))
    debris = check_debris(store, {diagnosis.path for diagnosis in own})
    return [*_unreadable(store, problems), *own, *check_entries(store, snapshot), *debris]


def _unreadable(store: Store, problems: Iterable[Problem]) -> Iterator[Diagnosis]:
    alike: dict[tuple[str, str], list[Problem]] = {}
    for problem in problems:
        alike.setdefault((problem.path, problem.reason.code), []).append(problem)
    for first, *rest in alike.values():
        lines = [problem.line for problem in rest if problem.line]
        reason = why("doctor.more-lines", cause=first.reason, line=first.line, lines=lines)
        yield Diagnosis(store.key, "error", first.path, reason if lines else first.reason)
