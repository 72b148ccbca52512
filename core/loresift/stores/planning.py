"""Works out what changes would do to one store, writing nothing."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import msgspec

from loresift.change import (
    PIN,
    RESTORE,
    RETIRE,
    UNPIN,
    Act,
    Actor,
    Add,
    Change,
    Delta,
    Forget,
    RecordDelta,
    Redact,
    Result,
    SetRecord,
    Supersede,
    Update,
)
from loresift.entry import ACTIVE, Draft, Entry
from loresift.reason import Reason, Refusal
from loresift.sources.editor import Editor
from loresift.storage.files import FileWrite
from loresift.stores.duplicates import TwinIndex
from loresift.stores.store import Store

type Work = Change | Delta | RecordDelta
"""A change to make, or a delta to revert."""

_DRAFT_FIELDS = ("title", "body", "tags", "refs", "kind")
_FEW_ADDS = 8


def record_names(work: Iterable[Work]) -> list[str]:
    return sorted({item.record for item in work if isinstance(item, SetRecord | RecordDelta)})


class Plan:
    """A piece of work that is refused changes nothing; the others go on."""

    def __init__(self, store: Store, work: Sequence[Work], now: int, actor: Actor) -> None:
        self._store, self._now, self._actor = store, now, actor
        self._snapshot = store.snapshot
        self._new_ids: dict[str, str] = {}
        self._record_writes: list[FileWrite] = []
        self._record_notes: list[Reason] = []
        checked = sum(isinstance(item, Add) and not item.force for item in work)
        self._many_adds = checked > _FEW_ADDS
        self.records: list[RecordDelta] = []
        results = {}
        for position, item in enumerate(work):
            if not isinstance(item, SetRecord | RecordDelta):
                results[position] = self._attempt(item)
        for name in record_names(work):
            results |= self._set_record(name, work)
        self.results = [results[position] for position in range(len(work))]

    @cached_property
    def editor(self) -> Editor[Any]:
        if self._snapshot.unreadable:
            raise Refusal.because(self._snapshot.unreadable)
        return self._store.source.edit(self._snapshot, self._now)

    @property
    def edits_entries(self) -> bool:
        return "editor" in vars(self)

    @property
    def deltas(self) -> list[Delta]:
        return self.editor.deltas() if self.edits_entries else []

    @property
    def notes(self) -> list[Reason]:
        return [*(self.editor.notes if self.edits_entries else ()), *self._record_notes]

    def writes(self) -> list[FileWrite]:
        by_records = {write.path for write in self._record_writes}
        kept = (write for write in self._entry_writes if write.path not in by_records)
        return [*kept, *self._record_writes]

    @cached_property
    def _entry_writes(self) -> list[FileWrite]:
        return _effective(self.editor.writes()) if self.edits_entries else []

    @cached_property
    def _twins(self) -> TwinIndex:
        return TwinIndex(self._store.duplicates, self.editor.entries())

    def _attempt(self, item: Work) -> Result:
        try:
            entry = self._make(item)
        except Refusal as refusal:
            return Result(item, refusal=refusal)
        if entry and self._many_adds:
            self._twins.add(entry)
        return Result(item, entry)

    def _make(self, item: Work) -> Entry | None:
        editor = self.editor
        match item:
            case Add():
                return self._add(item)
            case Update():
                return self._follow(item.id, self._update(item))
            case Act():
                return self._follow(item.id, editor.act(self._get(item.id), item.verb))
            case Supersede():
                old, new = self._get(item.id), self._get(item.by)
                self._check_succession(old, new)
                return editor.supersede(old, new)
            case Forget():
                entry = self._get(item.id)
                _check_conflict(entry, item.base, {"title": None, "body": None})
                editor.remove(entry)
            case Redact():
                editor.redact(item.secrets)
            case Delta():
                editor.revert(item)
                return editor.get(item.id)
        return None

    def _get(self, id: str) -> Entry:
        if entry := self.editor.get(self._new_ids.get(id, id)):
            return entry
        raise Refusal("entry.not-found", id=id)

    def _follow(self, id: str, entry: Entry) -> Entry:
        """Later changes of the batch still name the entry by the id that it had."""
        self._new_ids[id] = entry.id
        return entry

    def _add(self, change: Add) -> Entry:
        draft = self._store.source.adapt(change.draft)
        self._check_draft(draft)
        old = self._get(change.supersedes) if change.supersedes else None
        if not change.force and (twin := self._twin(draft, old.id if old else "")):
            raise Refusal("entry.duplicate", twin, id=twin.id, label=twin.label)
        new = self.editor.add_successor(draft, old) if old else self.editor.add(draft)
        return self._get(new.id)

    def _twin(self, draft: Draft, ignore: str) -> Entry | None:
        if self._many_adds:
            entries: Iterable[Entry] = filter(
                None, map(self.editor.get, self._twins.candidates(draft))
            )
        else:
            entries = self.editor.entries()
        return self._store.duplicates.twin(draft, entries, ignore)

    def _check_draft(self, draft: Draft) -> None:
        if not draft.label.strip():
            raise Refusal("field.empty", field="body")
        given = {name: value for name in _DRAFT_FIELDS if (value := draft.value(name))}
        declared = {field.name for field in self._store.source.fields(self._snapshot)}
        optional = {"status": draft.status, **draft.extra}
        given |= {name: value for name, value in optional.items() if name in declared}
        self._check_fields(None, {"body": draft.body, **given})

    def _update(self, change: Update) -> Entry:
        entry = self._get(change.id)
        declared = {field.name for field in self._store.source.fields(self._snapshot, entry)}
        fields = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in change.fields.items()
        }
        _check_conflict(entry, change.base, fields)
        # Where a format has no such field, these two still mean something.
        verbs = []
        if "status" in fields and "status" not in declared:
            verbs.append(RESTORE if fields.pop("status") == ACTIVE else RETIRE)
        if "pinned" in fields and "pinned" not in declared:
            verbs.append(PIN if fields.pop("pinned") else UNPIN)
        fields = {name: value for name, value in fields.items() if value != entry.value(name)}
        self._check_fields(entry, fields)
        if fields:
            entry = self.editor.update(entry, fields)
        for verb in verbs:
            entry = self.editor.act(entry, verb)
        return entry

    def _check_fields(self, entry: Entry | None, values: Mapping[str, Any]) -> None:
        source = self._store.source
        declared = {field.name: field for field in source.fields(self._snapshot, entry)}
        for name, value in values.items():
            if name not in declared:
                raise Refusal(
                    "field.unsupported", field=name, format=source.format, fields=tuple(declared)
                )
            declared[name].check(value)

    def _check_succession(self, old: Entry, new: Entry) -> None:
        seen: set[str] = set()
        later: Entry | None = new
        while later and later.id not in seen:
            if later.id == old.id:
                raise Refusal("entry.circular", id=old.id, by=new.id)
            seen.add(later.id)
            later = self.editor.get(later.superseded_by) if later.superseded_by else None

    def _set_record(self, name: str, work: Sequence[Work]) -> dict[int, Result]:
        """All the work on one record becomes one write."""
        mine = {
            position: item
            for position, item in enumerate(work)
            if isinstance(item, SetRecord | RecordDelta) and item.record == name
        }
        results: dict[int, Result] = {}
        try:
            record = self._store.record(name)
            current = record.read()
            values: dict[str, Any] = {}
            for position, item in mine.items():
                wanted, base = (
                    (item.values, item.base or {})
                    if isinstance(item, SetRecord)
                    else (item.before, item.after)
                )
                moved_on = [
                    key
                    for key in base
                    if values.get(key, current.get(key))
                    not in _plain([base[key], wanted.get(key, base[key])])
                ]
                if moved_on:
                    refusal = Refusal("record.conflict", record=name, fields=moved_on)
                    results[position] = Result(item, refusal=refusal)
                else:
                    values |= _plain(wanted)
            plan = record.plan(values, self._now, self._actor) if values else None
            writes = _effective(plan.writes) if plan else []
            self._check_unwritten(writes)
        except Refusal as refusal:
            return {position: Result(item, refusal=refusal) for position, item in mine.items()}
        if plan and (after := {k: v for k, v in plan.values.items() if v != current.get(k)}):
            self.records.append(RecordDelta(name, {key: current.get(key) for key in after}, after))
            self._record_writes += writes
            self._record_notes += plan.notes
        return {position: Result(item) for position, item in mine.items()} | results

    def _check_unwritten(self, writes: Sequence[FileWrite]) -> None:
        """Each was planned from the file on disk, so a second would take back the first."""
        paths = {write.path for write in writes}
        for other in (*self._entry_writes, *self._record_writes):
            if other.path in paths and not other.derived:
                raise Refusal("record.same-file", path=str(other.path))


def _effective(writes: Iterable[FileWrite]) -> list[FileWrite]:
    return [write for write in writes if write.before != write.after]


def _plain(value: Any) -> Any:
    """As it would be after a trip through JSON, so that a tuple equals its list."""
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return msgspec.to_builtins(value)


def _check_conflict(current: Entry, base: Entry | None, wanted: Mapping[str, Any]) -> None:
    if base is not None:
        clashes = [n for n in wanted if current.value(n) not in (base.value(n), wanted[n])]
        if clashes:
            raise Refusal("entry.conflict", current, id=current.id, fields=clashes)
