"""What a writer that died leaves in a store: temporary files and its lock."""

import contextlib
import os
import re
from collections.abc import Container, Iterator
from pathlib import Path

from loresift.change import Change, replace_file
from loresift.reason import Refusal, why
from loresift.report import Diagnosis
from loresift.storage import files
from loresift.stores.store import Store
from loresift.units import MINUTE

DEAD_LOCK = "doctor.dead-lock"

_ABANDONED = 2 * MINUTE
"""Writers hold a lock or a temporary file for well under a second."""

_TEMPORARY = re.compile(r".*\.(?:md|jsonl?|lock)(?:\..*)?\.tmp(?:\.\d[\w.]*)?", re.S)


def check_debris(store: Store, named: Container[str]) -> Iterator[Diagnosis]:
    """`named` are the paths that the format has more to say about."""
    old_enough = store.source.env.clock() - _ABANDONED
    temporaries: dict[bool, list[Path]] = {True: [], False: []}
    for path, time in sorted(found for found in _suspects(store) if str(found[0]) not in named):
        if path.name.endswith(".lock"):
            if time < old_enough:
                reason = why("doctor.dead-lock", path=str(path), since=time)
                yield Diagnosis(store.key, "warning", str(path), reason, (), _removal(store, path))
        else:
            temporaries[time < old_enough].append(path)
    for abandoned, paths in temporaries.items():
        if not paths:
            continue
        names = [str(path) for path in paths]
        where = os.path.commonpath(names)
        if abandoned:
            fix = tuple(change for path in paths for change in _removal(store, path))
            yield Diagnosis(
                store.key, "warning", where, why("doctor.leftovers", paths=names), (), fix
            )
        else:
            yield Diagnosis(store.key, "note", where, why("doctor.fresh-leftovers", paths=names))


def _suspects(store: Store) -> Iterator[tuple[Path, int]]:
    """Only in the store's own folders or, beside a store that is one file, named after it."""
    source = store.source
    if source.path.is_dir():
        inside = (folder for folder in source.watched() if folder.is_relative_to(source.path))
        folders, prefix = {source.path, *inside}, ""
    else:
        folders, prefix = {source.path.parent}, source.path.stem + "."
    for folder in folders:
        with contextlib.suppress(OSError, Refusal):
            if source.root and folder.is_relative_to(source.root):
                source.user.check_inside(folder, source.root)
            for name in os.listdir(folder):
                if name.startswith(prefix) and (
                    name == f"{prefix or '.'}lock"
                    or (".tmp" in name and _TEMPORARY.fullmatch(name))
                ):
                    yield folder / name, os.lstat(folder / name).st_mtime_ns // 1_000_000


def _removal(store: Store, path: Path) -> tuple[Change, ...]:
    """Only of a file that the journal can keep for undo."""
    with contextlib.suppress(Refusal):
        if not path.is_symlink() and (data := files.read_bytes(path)) is not None:
            return (replace_file(store.key, path, data.decode("utf-8", "surrogateescape"), None),)
    return ()
