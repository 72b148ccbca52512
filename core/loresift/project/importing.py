"""Brings exported entries into a store of any format, and says what that format can't hold."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from loresift.change import RETIRE, Act, Add, Change, Outcome, Result, Supersede
from loresift.entry import ACTIVE, SUPERSEDED, Draft, Entry
from loresift.fields import Field
from loresift.project import json_lines
from loresift.project.json_lines import Incoming
from loresift.project.project import Project
from loresift.reason import Reason, Refusal, why
from loresift.sources.records import valid_settings
from loresift.stores.store import Store
from loresift.units import well_formed

_COMPARED = ("kind", "status", "pinned", "origin", "created", "updated", "session")


class ImportPlan(Struct, frozen=True):
    changes: tuple[Change, ...]
    """To be applied together, as one undo step."""
    remarks: Outcome
    """Refusals for what is left out whole, and notes on what arrives with a difference."""


def plan_import(project: Project, store: Store, text: str) -> ImportPlan:
    """Writes nothing. Text is never cut to fit, and a retired entry never arrives active."""
    if store.snapshot.unreadable:
        raise Refusal.because(store.snapshot.unreadable)
    return _Import(project, store, text).plan()


class _Import:
    def __init__(self, project: Project, store: Store, text: str) -> None:
        self._project, self._store = project, store
        self._fields = {field.name: field for field in store.fields()}
        read = list(json_lines.read(text))
        self._incoming = [item for item in read if isinstance(item, Incoming)]
        self._refusals = [item for item in read if isinstance(item, Refusal)]
        self._new_ids: dict[str | None, str] = {}
        self._present = 0

    def plan(self) -> ImportPlan:
        absent = list(self._absent())
        adds = [Add(self._store.key, self._fitted(item), force=True) for item in absent]
        # A trial tells which ids the format gives, and what it makes of each entry.
        tried = self._project.changes.what_if(adds).results
        for item, result in zip(absent, tried, strict=True):
            if result.entry:
                self._new_ids[item.draft.id] = result.entry.id
        groups = [self._changes(*trio) for trio in zip(absent, adds, tried, strict=True)]
        again = [c for group in groups if _needs_second_trial(group) for c in group]
        retried = iter(self._project.changes.what_if(again).results)
        changes: list[Change] = []
        arrivals = []
        for item, group, first in zip(absent, groups, tried, strict=True):
            results = (
                [next(retried) for _change in group] if _needs_second_trial(group) else [first]
            )
            if entry := self._arrival(item, results):
                changes += group
                arrivals.append((item.draft, entry))
        links = self._links(arrivals)
        changes += links.values()
        losses = Counter(
            name
            for draft, entry in arrivals
            for name in _differences(draft, entry)
            if not (name == "superseded_by" and entry.id in links)
        )
        refusals = sorted(self._refusals, key=lambda refusal: refusal.reason.params["line"])
        unmade = Add(self._store.key, Draft())
        refused = tuple(Result(unmade, refusal=refusal) for refusal in refusals)
        return ImportPlan(tuple(changes), Outcome(refused, notes=tuple(self._notes(losses))))

    def _absent(self) -> Iterator[Incoming]:
        """Those that the store doesn't hold word for word, so that importing twice is harmless."""
        held = {}
        for entry in self._store.entries.values():
            held[_words(""), _words(entry.body)] = entry
            held[_words(entry.title), _words(entry.body)] = entry
        for item in self._incoming:
            draft = self._store.source.adapt(self._fitted(item))
            if twin := held.get((_words(draft.title), _words(draft.body))):
                self._new_ids[item.draft.id] = twin.id
                self._present += 1
            else:
                yield item

    def _fitted(self, item: Incoming) -> Draft:
        """The draft without what the format has no place for."""
        draft, fields, source = item.draft, self._fields, self._store.source
        changed: dict[str, Any] = {}
        if item.source != source.format:
            changed["extra"] = valid_settings(list(fields.values()), draft.extra)
        if not _allows(fields.get("kind"), draft.kind):
            changed["kind"] = ""
        if draft.status not in source.traits.statuses:
            changed["status"] = source.traits.retired or draft.status
        draft = replace(draft, **changed)
        adapted = source.adapt(draft)
        homeless = {n: () for n in ("tags", "refs") if adapted.value(n) and n not in fields}
        return replace(draft, **homeless)

    def _changes(self, item: Incoming, add: Add, tried: Result) -> list[Change]:
        if tried.entry is None:
            return []
        successor = add.draft.superseded_by
        successor = successor and self._new_ids.get(successor, successor)
        add = replace(add, draft=replace(add.draft, id=tried.entry.id, superseded_by=successor))
        if item.draft.status != ACTIVE and tried.entry.status == ACTIVE:
            return [add, Act(add.store, tried.entry.id, RETIRE)]
        return [add]

    def _arrival(self, item: Incoming, results: Sequence[Result]) -> Entry | None:
        """The entry as it would be stored. None if it is refused."""
        draft, entry = item.draft, results[-1].entry
        if refusal := results[0].refusal:
            cause = refusal.reason
        elif entry is None or (draft.status != ACTIVE and entry.status == ACTIVE):
            cause = why("import.would-be-active", status=draft.status)
        elif not _holds(entry, draft.body):
            cause = why("import.would-be-cut")
        else:
            return entry
        self._refusals.append(
            Refusal("import.left-out", line=item.number, label=draft.label[:60], cause=cause)
        )
        return None

    def _links(self, arrivals: Sequence[tuple[Draft, Entry]]) -> dict[str, Supersede]:
        """For a format that records a succession on the successor, once both are there."""
        there = {entry.id for _draft, entry in arrivals} | self._store.entries.keys()
        return {
            entry.id: Supersede(self._store.key, entry.id, successor)
            for draft, entry in arrivals
            if entry.status == SUPERSEDED and draft.superseded_by and not entry.superseded_by
            if (successor := self._new_ids.get(draft.superseded_by, "")) in there
        }

    def _notes(self, losses: Mapping[str, int]) -> Iterator[Reason]:
        if self._present:
            yield why("import.already-there", count=self._present)
        if unknown := sorted({key for item in self._incoming for key in item.unknown}):
            yield why("import.unknown-keys", keys=unknown)
        for name, count in losses.items():
            if name == "id":
                yield why("import.new-ids", count=count)
            else:
                yield why(
                    "import.not-kept", format=self._store.source.format, field=name, count=count
                )


def _needs_second_trial(group: Sequence[Change]) -> bool:
    """A follow-up, or a successor's new id, changes what becomes of an entry."""
    return any(not isinstance(c, Add) or c.draft.superseded_by for c in group)


def _allows(field: Field | None, value: str) -> bool:
    return field is not None and (not field.choices or value in field.choices)


def _words(text: str) -> str:
    return " ".join(well_formed(text).split())


def _holds(entry: Entry, text: str) -> bool:
    stored = f"{entry.title} {entry.body}"
    return _words(text).lower() in _words(stored).lower()


def _differences(draft: Draft, entry: Entry) -> Iterator[str]:
    """The names of the fields that were given, and are stored otherwise or not at all."""
    if not _holds(entry, draft.title.rstrip("…:：")):
        yield "title"
    for name in ("tags", "refs"):
        if {v.casefold() for v in draft.value(name)} - {v.casefold() for v in entry.value(name)}:
            yield name
    if draft.superseded_by and not entry.superseded_by:
        yield "superseded_by"
    for name in ("id", *_COMPARED, *draft.extra):
        given = draft.value(name)
        if given and given != entry.value(name) and (name, given) != ("origin", "unknown"):
            yield name
