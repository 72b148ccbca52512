"""Notes for one agent session alone. They are never in the project, and last an idle day."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from loresift.agent import private
from loresift.entry import Entry
from loresift.reason import Refusal
from loresift.storage import files
from loresift.storage.cache import slug
from loresift.units import DAY
lazy from loresift.storage.locks import os_lock
lazy from loresift.stores.store import Store

MAX_NOTES = 50


class Scratch:
    def __init__(self, store: Store) -> None:
        self._folder = store.scratch_dir
        self._clock = store.source.env.clock

    def notes(self, session: str) -> tuple[Entry, ...]:
        """Newest first. Asking for them counts as activity."""
        path = self._path(session)
        with contextlib.suppress(OSError):
            if self._is_fresh(os.stat(path).st_mtime_ns // 1_000_000):
                os.utime(path)
                return _load(path)
        return ()

    def all(self) -> list[Entry]:
        """Every session's notes."""
        found = private.latest_first(self._folder, "*.json")
        return [note for used, path in found if self._is_fresh(used) for note in _load(path)]

    @contextlib.contextmanager
    def edit(self, session: str) -> Iterator[dict[str, Entry]]:
        """The notes by id, to change in place."""
        with os_lock(self._folder / "lock"):
            notes = {note.id: note for note in self.notes(session)}
            yield notes
            if len(notes) > MAX_NOTES:
                raise Refusal("scratch.full", limit=MAX_NOTES)
            private.save(self._path(session), sorted(notes.values(), key=lambda n: -n.updated))

    def end(self, session: str) -> None:
        files.remove(self._path(session))

    def sweep(self) -> None:
        """Delete the idle notes of every store, as a project may never be opened again."""
        for used, path in private.latest_first(self._folder.parent, "*/*.json"):
            if not self._is_fresh(used):
                files.remove(path)

    def _is_fresh(self, used: int) -> bool:
        return self._clock() - used < DAY

    def _path(self, session: str) -> Path:
        return self._folder / f"{slug(session)}.json"


def _load(path: Path) -> tuple[Entry, ...]:
    return private.load(path, tuple[Entry, ...]) or ()
