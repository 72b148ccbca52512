"""What a step that was cut short really did, judged by what is on disk."""

import contextlib
import os
from pathlib import Path

from msgspec.structs import replace

from loresift.change import Delta, RecordDelta, Step, Version
from loresift.reason import Refusal
from loresift.storage import files
from loresift.storage.journal import Effect, FileNote, describe, fingerprint
from loresift.stores.store import Store

_UNREADABLE = "unreadable"


def assess(store: Store, step: Step, effect: Effect) -> tuple[Step, Effect] | None:
    """The part of a pending step that reached the disk, or None if none did. Writes nothing."""
    found = [(note, _fingerprint(note.path)) for note in effect.files if not note.derived]
    if all(now == note.after for note, now in found):
        return step, effect
    if all(now == note.before for note, now in found):
        return None
    if not step.undoable:
        return replace(step, complete=False), Effect()
    # If someone else has written since, what we find may be their doing rather than ours.
    only_us = all(now in (note.before, note.after) for note, now in found)
    store.load()
    deltas = _landed_deltas(store, effect, only_us)
    records = tuple(delta for delta in effect.records if _record_landed(store, delta))
    if not deltas and not records:
        return None
    complete = deltas == effect.deltas and records == effect.records
    landed = Effect(deltas, records, (), effect.made_folders)
    return replace(describe(step, landed), complete=complete), landed


def settle(store: Store) -> None:
    """Close the pending steps, and tidy up after them. The caller holds the store's lock."""
    store.journal.sweep()
    for step, effect in store.journal.pending():
        _finish_derived(effect)
        for note in effect.files:
            _tidy(note)
        if landed := assess(store, step, effect):
            if landed != (step, effect):
                store.journal.begin(*landed)
            store.journal.finish(step)
        else:
            store.journal.drop(step.id)


def _landed_deltas(store: Store, effect: Effect, only_us: bool) -> tuple[Delta, ...]:
    if store.snapshot.unreadable:
        return effect.deltas
    editor = store.source.edit(store.snapshot, 0)
    landed = []
    for delta in effect.deltas:
        try:
            current = editor.version(delta.id)
        except Refusal:
            landed.append(delta)
            continue
        if _same(current, delta.after) and not _same(delta.before, delta.after):
            landed.append(delta)
        elif only_us and not _same(current, delta.before):
            landed.append(replace(delta, after=current))
        elif not only_us and _may_have_landed(delta, current):
            landed.append(delta)
    return tuple(landed)


def _may_have_landed(delta: Delta, current: Version | None) -> bool:
    """For an entry that someone else has written since: is what the step did still to be seen?"""
    if delta.before is None:
        return current is not None
    if current is None or delta.after is None:
        return current is None
    before, after = delta.before.entry, delta.after.entry
    ours = (n for n in before.__struct_fields__ if before.value(n) != after.value(n))
    return any(current.entry.value(n) != before.value(n) for n in ours if n != "updated")


def _same(one: Version | None, other: Version | None) -> bool:
    if one is None or other is None:
        return one is other
    return one.raw == other.raw


def _record_landed(store: Store, delta: RecordDelta) -> bool:
    try:
        current = store.record(delta.record).read()
    except Refusal:
        return True
    return any(current.get(key) != value for key, value in delta.before.items())


def _finish_derived(effect: Effect) -> None:
    """Where only they had yet to be renamed. A stale one can still show a forgotten entry."""
    if any(_fingerprint(note.path) != note.after for note in effect.files if not note.derived):
        return
    for note in effect.files:
        staged = note.derived and note.after and _fingerprint(note.temporary) == note.after
        if staged and _fingerprint(note.path) == note.before:
            with contextlib.suppress(OSError):
                files.rename(Path(note.temporary), Path(note.path).resolve())


def _tidy(note: FileNote) -> None:
    left = _fingerprint(note.temporary)
    moved_aside_theirs = note.after is None and left not in (None, note.before)
    if not moved_aside_theirs:
        files.remove(note.temporary)
    elif not os.path.lexists(note.path):
        with contextlib.suppress(OSError):
            files.rename(Path(note.temporary), Path(note.path))


def _fingerprint(path: str) -> str | None:
    try:
        return fingerprint(files.read_bytes(path, files.MAX_STORE_BYTES))
    except Refusal:
        return _UNREADABLE
