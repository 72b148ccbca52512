"""Faults in entries that can be read, whatever their format."""

import re
from collections.abc import Iterator, Mapping

from loresift.entry import Entry
from loresift.fields import Field
from loresift.reason import why
from loresift.report import Diagnosis, Severity
from loresift.sources.base import Snapshot
from loresift.stores.store import Store

_MOST_NAMED = 10
"""More oversized entries than this have one cause: the limit."""

_MARKER = re.compile(r"^(?:<{7} |={7}$|>{7} )", re.M)


def check_entries(store: Store, snapshot: Snapshot) -> Iterator[Diagnosis]:
    yield from _half_merged(store, snapshot)
    yield from _missing_successors(store, snapshot)
    for circle in _circles(snapshot.entries):
        reason = why("doctor.successor-circle", ids=circle)
        yield Diagnosis(store.key, "error", snapshot.entries[circle[0]].path, reason, circle)
    yield from _oversized(store, snapshot)


def _half_merged(store: Store, snapshot: Snapshot) -> Iterator[Diagnosis]:
    for entry in snapshot.entries.values():
        start = entry.body.find("<<<<<<< ")
        if start >= 0 and "<=>" in "".join(mark[0] for mark in _MARKER.findall(entry.body)):
            may_be_an_example = entry.body.count("```", 0, start) % 2
            reason = why("doctor.merge-conflict", id=entry.id)
            severity: Severity = "note" if may_be_an_example else "error"
            yield Diagnosis(store.key, severity, entry.path, reason, (entry.id,))


def _missing_successors(store: Store, snapshot: Snapshot) -> Iterator[Diagnosis]:
    orphans: dict[str, list[Entry]] = {}
    for entry in snapshot.entries.values():
        if entry.superseded_by and entry.superseded_by not in snapshot.entries:
            orphans.setdefault(entry.superseded_by, []).append(entry)
    for successor, entries in orphans.items():
        # Where its file is there but unreadable, that is the cause, and is reported already.
        if not any(successor in problem.path for problem in snapshot.problems):
            ids = tuple(entry.id for entry in entries)
            reason = why("doctor.successor-missing", ids=ids, successor=successor)
            yield Diagnosis(store.key, "warning", entries[0].path, reason, ids)


def _circles(entries: Mapping[str, Entry]) -> Iterator[tuple[str, ...]]:
    successors = {id: entry.superseded_by for id, entry in entries.items() if entry.superseded_by}
    for start in sorted(successors):
        chain, id = [], start
        while id in successors:
            chain.append(id)
            id = successors.pop(id)
        if id in chain:
            yield tuple(chain[chain.index(id) :])


def _oversized(store: Store, snapshot: Snapshot) -> Iterator[Diagnosis]:
    over: dict[tuple[str, int, str], list[tuple[Entry, int]]] = {}
    for entry in snapshot.entries.values():
        for field in store.source.fields(snapshot, entry):
            if field.limit and (size := _size(field, entry)) > field.limit:
                over.setdefault((field.name, field.limit, field.unit), []).append((entry, size))
    for (name, limit, unit), sized in over.items():
        rule = {"field": name, "limit": limit, "unit": unit}
        if len(sized) > _MOST_NAMED:
            ids = tuple(entry.id for entry, _ in sized)
            reason = why("doctor.many-oversized", count=len(ids), ids=ids, **rule)
            yield Diagnosis(store.key, "warning", str(store.source.path), reason, ids)
            continue
        for entry, size in sized:
            reason = why("doctor.oversized", id=entry.id, size=size, **rule)
            yield Diagnosis(store.key, "warning", entry.path, reason, (entry.id,))


def _size(field: Field, entry: Entry) -> int:
    value = entry.value(field.name)
    return field.size(value) if isinstance(value, str) else 0
