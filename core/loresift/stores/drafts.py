"""Text that was typed and not yet saved. It is kept on every key, so that nothing can lose it."""

import os
from collections.abc import Iterable
from pathlib import Path

import msgspec

from loresift.reason import Refusal
from loresift.storage import files
from loresift.stores.store import Store


class Unsaved(msgspec.Struct, frozen=True):
    name: str
    entry: str | None
    """The id of the entry being edited. None for a new one."""
    replaces: str | None
    base: dict[str, str]
    """Each field's text when the edit began."""
    texts: dict[str, str]
    time: int
    version: int = 1
    section: str | None = None
    """The part of the project state that it is for, in place of an entry."""


def new_name() -> str:
    return os.urandom(6).hex()


def editor_file(store: Store, name: str) -> Path:
    """Where the user's own editor works on this draft."""
    return _folder(store) / f"{name}.md"


def keep(store: Store, draft: Unsaved) -> None:
    """Raises `OSError`."""
    path = _folder(store) / f"{draft.name}.json"
    files.write_private(path, msgspec.json.encode(draft), durable=False)


def discard(store: Store, name: str) -> None:
    # Editors leave backups and swap files beside the file, under much the same name.
    for path in _folder(store).glob(f"*{name}.*"):
        files.remove(path)


def unsaved(stores: Iterable[Store]) -> list[tuple[Store, Unsaved]]:
    """Newest first."""
    found = []
    for store in stores:
        for path in _folder(store).glob("*.json"):
            try:
                data = files.read_bytes(path, files.MAX_STORE_BYTES) or b""
                found.append((store, msgspec.json.decode(data, type=Unsaved)))
            except Refusal, msgspec.DecodeError:
                continue
    return sorted(found, key=lambda pair: -pair[1].time)


def erase(store: Store, entry: str | None) -> None:
    """Discard the drafts of one entry, or all."""
    for _, draft in unsaved([store]):
        if entry is None or entry in (draft.entry, draft.replaces):
            discard(store, draft.name)


def _folder(store: Store) -> Path:
    return store.state_dir / "drafts"
