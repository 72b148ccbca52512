"""The undo journal: one private file for each step in each store.

A file's first line is the step, and its second what the step did. It is written as `.pending`
before the store is touched, and renamed to `.json` once its outcome is known.
"""

import contextlib
import json
import os
import re
import time
from collections.abc import Callable, Iterable
from hashlib import blake2b
from pathlib import Path
lazy from bisect import bisect_left

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from loresift.change import Delta, RecordDelta, Step
from loresift.storage import files
from loresift.units import DAY

FORMAT_VERSION = 1
KEEP_DAYS = 90
KEEP_STEPS = 5_000
_MAX_PATCH_BYTES = 256 << 10
_DONE, _PENDING = ".json", ".pending"
_ID = re.compile("[0-9a-f]{18}")


def fingerprint(data: bytes | None) -> str | None:
    return None if data is None else blake2b(data, digest_size=16).hexdigest()


class Patch(Struct, frozen=True):
    """Turns a file back: between the bytes kept at each end stood `middle`."""

    head: int
    middle: str
    tail: int

    @classmethod
    def between(cls, old: bytes, new: bytes) -> Patch | None:
        """None where it would be too large to keep for every step."""
        shorter = min(len(old), len(new))
        view = memoryview(new)
        head = _longest(shorter, lambda size: old.startswith(view[:size]))
        tail = _longest(shorter - head, lambda size: old.endswith(view[len(new) - size :]))
        if len(old) - head - tail > _MAX_PATCH_BYTES:
            return None
        return cls(head, old[head : len(old) - tail].decode("utf-8", "surrogateescape"), tail)

    def apply(self, new: bytes) -> bytes:
        middle = self.middle.encode("utf-8", "surrogateescape")
        return new[: self.head] + middle + new[len(new) - self.tail :]


def _longest(limit: int, holds: Callable[[int], bool]) -> int:
    return bisect_left(range(1, limit + 1), True, key=lambda size: not holds(size))


class FileNote(Struct, frozen=True):
    """One file of a step, by the fingerprints of its content."""

    path: str
    temporary: str
    before: str | None
    after: str | None
    shared: bool = False
    derived: bool = False
    patch: Patch | None = None
    mode: int | None = None
    """Of a file that was deleted."""
    link: str | None = None
    """Where it led, if the deleted file was a link."""


class Effect(Struct, frozen=True):
    """What a step did in one store."""

    deltas: tuple[Delta, ...] = ()
    records: tuple[RecordDelta, ...] = ()
    files: tuple[FileNote, ...] = ()
    made_folders: tuple[str, ...] = ()


def describe(step: Step, effect: Effect) -> Step:
    """The step with the summary that history lists it by."""
    if effect.deltas:
        first = effect.deltas[-1 if step.action == "undo" else 0]  # an undo goes backwards
        return replace(step, count=len(effect.deltas), subject=first.entry.label[:300])
    return replace(step, count=0, subject=effect.records[0].record if effect.records else "")


def new_step_id(journals: Iterable[Journal]) -> str:
    """Ids sort by time, and after all that the journals hold even if the clock was put back."""
    latest = max((journal.latest_id() for journal in journals), default="")
    microseconds = max(time.time_ns() // 1000, int(latest[:14] or "0", 16) + 1)
    return f"{microseconds:014x}{os.urandom(2).hex()}"


class Journal:
    """One store's steps. Whoever writes holds that store's lock."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder / f"v{FORMAT_VERSION}"
        self._steps: dict[tuple[str, int], Step | None] = {}

    def steps(self) -> list[Step]:
        """The finished steps, oldest first."""
        # Another process may have erased a subject, which it does by replacing the file.
        try:
            with os.scandir(self.folder) as listing:
                found = sorted((item.name, item.inode()) for item in listing)
        except OSError:
            return []
        done = (file for file in found if file[0].endswith(_DONE))
        self._steps = {f: self._steps.get(f) or self._read(f[0], 0, Step) for f in done}
        return [step for step in self._steps.values() if step]

    def latest_id(self) -> str:
        newest_first = sorted(self._names(), reverse=True)
        return next((match[0] for match in map(_ID.match, newest_first) if match), "")

    def holds(self, id: str) -> bool:
        return any(os.path.exists(self.folder / (id + suffix)) for suffix in (_DONE, _PENDING))

    def effect(self, id: str) -> Effect | None:
        return self._read(id + _DONE, 1, Effect)

    def pending(self) -> list[tuple[Step, Effect]]:
        """Steps that were begun: in progress now, or cut short by a crash."""
        names = (id + _PENDING for id in self._ids(_PENDING))
        parts = ((self._read(name, 0, Step), self._read(name, 1, Effect)) for name in names)
        return [(step, effect) for step, effect in parts if step and effect]

    def begin(self, step: Step, effect: Effect) -> None:
        self._write(step.id + _PENDING, step, effect)

    def finish(self, step: Step) -> None:
        """A rename, which works on a full disk."""
        if not step.undoable:  # even its files' names can hold the secret that it erased
            self.begin(step, Effect())
        files.rename(self.folder / (step.id + _PENDING), self.folder / (step.id + _DONE))
        self.expire()

    def expire(self) -> None:
        ids = self._ids(_DONE)
        oldest = f"{(time.time_ns() // 1_000_000 - KEEP_DAYS * DAY) * 1000:014x}"
        for position, id in enumerate(ids):
            if id >= oldest and len(ids) - position <= KEEP_STEPS:
                break
            self.drop(id)

    def drop(self, id: str) -> None:
        for suffix in (_PENDING, _DONE):
            files.remove(self.folder / (id + suffix))

    def sweep(self) -> None:
        """Remove what a kill left half written, which holds text that no purge would find."""
        for name in self._names():
            if name.endswith(".tmp"):
                files.remove(self.folder / name)

    def purge(self, entry_id: str | None = None) -> int:
        """Erase every step, or one entry's text from all of them. Returns the steps affected."""
        if entry_id is None:
            count = len(self._ids(_DONE))
            for name in self._names():
                files.remove(self.folder / name)
            return count
        affected = 0
        for step in self.steps():
            effect = self.effect(step.id) or Effect()
            kept = tuple(delta for delta in effect.deltas if delta.id != entry_id)
            if len(kept) == len(effect.deltas):
                continue
            affected += 1
            if kept or effect.records:
                effect = Effect(kept, effect.records)
                self._write(step.id + _DONE, describe(step, effect), effect)
            else:
                self.drop(step.id)
        self.drop_patches()
        return affected

    def drop_patches(self) -> None:
        """A patch can hold any part of any entry. Undo does without, entry by entry."""
        for step in self.steps():
            effect = self.effect(step.id)
            if effect and any(note.patch for note in effect.files):
                notes = tuple(replace(note, patch=None) for note in effect.files)
                self._write(step.id + _DONE, step, replace(effect, files=notes))

    def _names(self) -> list[str]:
        try:
            return os.listdir(self.folder)
        except OSError:
            return []

    def _ids(self, suffix: str) -> list[str]:
        return sorted(name.removesuffix(suffix) for name in self._names() if name.endswith(suffix))

    def _write(self, name: str, step: Step, effect: Effect) -> None:
        # The standard encoder, as it can escape lone surrogates.
        lines = (json.dumps(msgspec.to_builtins(part)) + "\n" for part in (step, effect))
        files.write_private(self.folder / name, "".join(lines).encode())

    def _read[T](self, name: str, line: int, kind: type[T]) -> T | None:
        with (
            contextlib.suppress(OSError, ValueError, msgspec.ValidationError),
            open(os.path.join(self.folder, name), "rb") as file,
        ):
            for _ in range(line):
                file.readline()
            return msgspec.convert(json.loads(file.readline()), kind)
        return None
