"""Entries about files that are gone."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path

from loresift.reason import why
from loresift.review import git
from loresift.review.finding import Finding
from loresift.review.masking import mask
from loresift.review.reading import Reading
from loresift.stores.refs import exists

_ENOUGH_TO_TELL = 6
"""With this many paths named and none of them found, the store is another checkout's."""
_MOST_FOLDERS = 5_000
_NOT_THE_PROJECT = frozenset({".git", "node_modules", ".venv", "venv", "__pycache__", "target"})


class Checkout:
    """Looks at the disk each time, and asks git only about paths that have newly gone missing."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._missing: set[str] = set()
        self._excused: set[str] = set()
        self._departures: dict[str, str | None] = {}

    def findings(self, readings: Sequence[Reading]) -> Iterator[Finding]:
        named = {path for reading in readings for path in (*reading.refs, *reading.paths)}
        missing = {path for path in named if not self._exists(path)}
        if not missing or (missing == named and not self._is_at_hand(named)):
            return
        if not missing <= self._missing:
            self._missing, self._departures = missing, git.departures(self._root)
            self._excused = git.ignored(self._root, missing)
            vars(self).pop("_folders_by_name", None)
        missing = {path for path in missing - self._excused if not self._lies_deeper(path)}
        for reading in readings:
            if finding := self._judge(reading, missing):
                yield finding

    def _judge(self, reading: Reading, missing: set[str]) -> Finding | None:
        refs = [path for path in reading.refs if path in missing]
        mentioned = [path for path in reading.paths if path in missing and self._was_here(path)]
        gone = list(dict.fromkeys([*refs, *mentioned]))
        renames = tuple((path, new) for path in gone if (new := self._new_name(path)))
        if renames:
            moves = [why("review.move", old=mask(old), new=new) for old, new in renames]
            evidence = why("review.renamed", moves=moves)
            return Finding(reading.entry, "dead-ref", False, evidence, "fix-ref", renames=renames)
        # A long note is still of use when one of its many files has gone.
        if refs or (mentioned and 2 * len(mentioned) >= len(reading.paths)):
            evidence = why("review.gone", paths=[mask(path) for path in gone])
            return Finding(
                reading.entry, "dead-ref", False, evidence, "retire", 0.9 if refs else 0.7
            )
        return None

    def _exists(self, path: str) -> bool:
        return exists(self._root, path)

    def _is_at_hand(self, named: set[str]) -> bool:
        if any(self._exists(path.partition("/")[0]) for path in named):
            return True
        return self._exists(".git") and len(named) < _ENOUGH_TO_TELL

    def _was_here(self, path: str) -> bool:
        """A path in a text may be a library's, a server's or another repository's."""
        return path in self._departures or self._exists(path.partition("/")[0])

    def _lies_deeper(self, path: str) -> bool:
        """People write paths from the folder that they work in."""
        if path in self._departures:
            return False
        folders = self._folders_by_name.get(posixpath.basename(path), ())
        parent = posixpath.dirname(path)
        return any(not parent or folder.endswith(f"/{parent}") for folder in folders)

    @cached_property
    def _folders_by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for parent, folders, names in islice(os.walk(self._root), _MOST_FOLDERS):
            folders[:] = [name for name in folders if name not in _NOT_THE_PROJECT]
            posix = Path(parent).as_posix()
            for name in (*folders, *names):
                found.setdefault(name, []).append(posix)
        return found

    def _new_name(self, path: str) -> str | None:
        seen = {path}
        while (new := self._departures.get(path) or self._moved_folder(path)) and new not in seen:
            if self._exists(new):
                return new
            seen.add(path := new)
        return None

    def _moved_folder(self, folder: str) -> str | None:
        """Git tracks files, so a folder has moved if all its files went to the same place."""
        places = {
            new.removesuffix(rest)
            for old, new in self._departures.items()
            if new and old.startswith(f"{folder}/") and new.endswith(rest := old[len(folder) :])
            if not new.startswith(f"{folder}/")
        }
        return places.pop() if len(places) == 1 else None
