"""The one write path: lock, read again, plan, journal the intent, replace, record the outcome."""

import contextlib
import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from loresift.change import Add, Outcome, RecordDelta, Redact, Result, SetRecord, Step
from loresift.reason import Reason, Refusal, why
from loresift.storage import files
from loresift.storage.files import FileWrite
from loresift.storage.journal import Effect, FileNote, Patch, describe, fingerprint
from loresift.storage.landing import Landing, Raced
from loresift.storage.locks import os_lock
from loresift.stores.erasure import erase_our_copies, expire_journals
from loresift.stores.planning import Plan, Work, record_names
from loresift.stores.recovery import assess, settle
from loresift.stores.store import Store

_ATTEMPTS = 20


@contextlib.contextmanager
def exclusive(store: Store) -> Iterator[None]:
    """Keeps our own threads and processes out of a store and its journal."""
    with store.busy, os_lock(store.state_dir / "lock"):
        yield


def commit(
    store: Store,
    work: Sequence[Work],
    step: Step,
    *,
    atomic: bool = False,
    reverting: Effect | None = None,
) -> Outcome:
    """Do one store's share of a step. With `atomic`, one refusal stops all of it."""
    secrets = [secret for item in work if isinstance(item, Redact) for secret in item.secrets]
    try:
        with exclusive(store):
            settle(store)
            expire_journals(store)
            if secrets:  # first too, so that a kill never leaves them only where nobody looks
                erase_our_copies(store, secrets)
            with _format_locks(store, work):
                outcome = _write(store, work, step, atomic, reverting)
            if outcome.step and store.source.traits.unlocked:
                outcome = _yield_to_twin(store, outcome)
            if secrets:
                erase_our_copies(store, secrets)
            return outcome
    except Refusal as refusal:
        return _refused(work, refusal)
    except OSError as error:
        return _refused(work, _failure(error, store))


def pass_over(store: Store, step: Step) -> None:
    """Record an undo that had nothing to write in this store, so that it isn't tried again."""
    if not store.journal.holds(step.id):
        with contextlib.suppress(OSError, Refusal), exclusive(store):
            store.journal.begin(step, Effect())
            store.journal.finish(step)


@contextlib.contextmanager
def _format_locks(store: Store, work: Sequence[Work]) -> Iterator[None]:
    with contextlib.ExitStack() as locks:
        if not all(isinstance(item, SetRecord | RecordDelta) for item in work):
            locks.enter_context(store.source.lock())
        for name in record_names(work):
            locks.enter_context(store.record(name).lock())
        yield


def _write(
    store: Store, work: Sequence[Work], step: Step, atomic: bool, reverting: Effect | None
) -> Outcome:
    for attempt in range(_ATTEMPTS):
        store.load()
        plan = Plan(store, work, step.time, step.actor)
        refusal = next((result.refusal for result in plan.results if result.refusal), None)
        if refusal and atomic:
            return _refused(work, refusal)
        writes = plan.writes()
        if reverting:
            writes = _with_original_links(_with_original_modes(writes, reverting), reverting)
        if reverting and not refusal:
            writes = _with_original_bytes(writes, reverting)
        if all(write.derived for write in writes) and (step.undoable or refusal):
            return Outcome(tuple(plan.results), notes=tuple(plan.notes))
        landing = Landing(writes)
        effect = _effect(plan, landing)
        if not step.undoable:
            effect = Effect(files=tuple(replace(note, patch=None) for note in effect.files))
        step = describe(step, effect)
        store.journal.begin(step, effect)
        try:
            landing.land()
        except (Raced, OSError) as error:
            if any(not item.write.derived for item in landing.landed):
                return _partly_done(store, plan, step, effect, error)
            store.journal.drop(step.id)
            _remove_if_empty(effect.made_folders)
            if isinstance(error, OSError):
                raise
            time.sleep(os.urandom(1)[0] / 255 * 0.002 * attempt)
            continue
        with contextlib.suppress(OSError):  # it stays pending, and the next write settles it
            store.journal.finish(step)
        _remove_if_empty(reverting.made_folders if reverting else ())
        store.load([str(write.path) for write in writes])
        return Outcome(
            _as_loaded(store, plan.results), step, notes=(*plan.notes, *_stale_files(landing))
        )
    raise Refusal("write.raced", path=str(store.source.path))


def _effect(plan: Plan, landing: Landing) -> Effect:
    notes = []
    for item in landing.staged:
        write = item.write
        old, new = write.before, write.after
        patch = Patch.between(old, new or b"") if write.shared and old is not None else None
        notes.append(
            FileNote(
                str(write.path),
                str(item.temporary),
                fingerprint(old),
                fingerprint(new),
                write.shared,
                write.derived,
                patch,
                files.mode_of(write.path) if new is None else None,
                files.link_of(write.path) if new is None else None,
            )
        )
    folders = tuple(map(str, landing.missing_folders()))
    return Effect(tuple(plan.deltas), tuple(plan.records), tuple(notes), folders)


def _with_original_modes(writes: list[FileWrite], reverting: Effect) -> list[FileWrite]:
    """A private file must not come back readable by all."""
    modes = {note.path: note.mode for note in reverting.files}
    return [
        replace(write, mode=modes.get(str(write.path))) if write.mode is None else write
        for write in writes
    ]


def _with_original_links(writes: list[FileWrite], reverting: Effect) -> list[FileWrite]:
    """A link comes back as one, unless what it led to has changed or gone."""
    links = {}
    for note in reverting.files:
        with contextlib.suppress(Refusal):
            if note.link:
                held = files.read_bytes(Path(note.path).parent / note.link)
                links[note.path, held] = note.link
    return [
        replace(write, link=links.get((str(write.path), write.after)))
        if write.before is None
        else write
        for write in writes
    ]


def _with_original_bytes(writes: list[FileWrite], reverting: Effect) -> list[FileWrite]:
    """Where nobody has written a shared file since, undo gives back its very bytes."""
    planned = {str(write.path): write for write in writes}
    for note in reverting.files:
        if not note.shared or (note.before is not None and note.patch is None):
            continue
        write = planned.get(note.path)
        if write is None and note.derived:
            with contextlib.suppress(Refusal):
                now = files.read_bytes(note.path, files.MAX_STORE_BYTES)
                write = FileWrite(Path(note.path), now, now, shared=True, derived=True)
        if write and fingerprint(write.before) == note.after:
            original = note.patch.apply(write.before or b"") if note.patch else None
            planned[note.path] = replace(write, after=original)
    return [write for write in planned.values() if write.before != write.after]


def _as_loaded(store: Store, results: Sequence[Result]) -> tuple[Result, ...]:
    entries = store.entries
    return tuple(
        replace(result, entry=entries.get(result.entry.id, result.entry))
        if result.entry
        else result
        for result in results
    )


def _partly_done(store: Store, plan: Plan, step: Step, effect: Effect, error: Exception) -> Outcome:
    """Some files were replaced and the rest could not be. History records just those."""
    cause = (
        _failure(error, store)
        if isinstance(error, OSError)
        else Refusal("write.raced", path=str(store.source.path))
    )
    refusal = Refusal("write.partial", cause=cause.reason)
    landed = assess(store, step, effect)
    with contextlib.suppress(OSError):
        settle(store)
    store.load()
    results = (
        Result(result.change, result.entry and store.entries.get(result.entry.id), refusal)
        for result in plan.results
    )
    return Outcome(tuple(results), landed[0] if landed else None)


def _yield_to_twin(store: Store, outcome: Outcome) -> Outcome:
    """The other writer may have added the same memory at the same time. The earlier one wins."""
    match outcome.results:
        case [Result(Add(force=False, supersedes=None) as change, entry)] if entry and outcome.step:
            twin = store.duplicates.twin(entry, store.entries.values(), entry.id)
        case _:
            return outcome
    if twin is None:
        return outcome
    effect = store.journal.effect(outcome.step.id)
    if effect and (twin.created, twin.id) < (entry.created, entry.id):
        withdrawal = replace(outcome.step, id=outcome.step.id + "-")
        if _write(store, effect.deltas[::-1], withdrawal, True, None).step:
            store.journal.drop(withdrawal.id)
            store.journal.drop(outcome.step.id)
            refusal = Refusal("entry.duplicate", twin, id=twin.id, label=twin.label)
            return _refused([change], refusal)
    note = why("entry.near-duplicate", id=twin.id, label=twin.label)
    return replace(outcome, notes=(*outcome.notes, note))


def _stale_files(landing: Landing) -> list[Reason]:
    return [
        why("write.derived-stale", path=str(write.path), cause=error.strerror)
        for write, error in landing.failed
    ]


def _remove_if_empty(folders: Sequence[str]) -> None:
    for folder in folders:
        with contextlib.suppress(OSError):
            os.rmdir(folder)


def _failure(error: OSError, store: Store) -> Refusal:
    path = error.filename2 or error.filename or store.source.path
    return Refusal("write.failed", path=str(path), cause=error.strerror or str(error))


def _refused(work: Sequence[Work], refusal: Refusal) -> Outcome:
    return Outcome(tuple(Result(item, refusal=refusal) for item in work))
