"""Erasing text from the copies that we keep: journals, caches and session records."""

import contextlib
import time
from collections.abc import Sequence

from loresift.storage import cache, files
from loresift.storage.journal import Journal
from loresift.storage.scrub import is_named_after, scrub_private_files
from loresift.stores.store import Store
from loresift.units import DAY
lazy from loresift.stores import drafts


def erase_working_copies(store: Store, entry_id: str | None) -> None:
    """All but the journal. Caches and session records mix entries, so they go whole."""
    drafts.erase(store, entry_id)
    scratch = [store.scratch_dir] if entry_id is None else []
    caches = store.source.cache_dir, store.source.env.cache_dir / cache.MIXED
    for folder in (*caches, store.sessions_dir, *scratch):
        files.remove_folder(folder)


def expire_journals(store: Store) -> None:
    """Once a day, for every store: one that was deleted has no next write to do it."""
    stamp = store.state_dir.parent / "expired"
    with contextlib.suppress(OSError):
        if not stamp.exists() or abs(time.time() - stamp.stat().st_mtime) * 1000 > DAY:
            for journal in _all_journals(store):
                journal.expire()
            stamp.touch(files.PRIVATE)


def erase_our_copies(store: Store, secrets: Sequence[str]) -> None:
    """After a redaction, for every store: any may once have held the value.

    The caller holds this store's lock.
    """
    env = store.source.env
    files.remove_folder(env.cache_dir)
    for journal in _all_journals(store):
        for id in _named_after(journal, secrets):
            journal.purge(id)
        journal.drop_patches()
    scrub_private_files(env.state_dir, secrets)


def _all_journals(store: Store) -> list[Journal]:
    return [Journal(folder) for folder in store.state_dir.parent.glob("*/journal")]


def _named_after(journal: Journal, secrets: Sequence[str]) -> set[str]:
    effects = filter(None, (journal.effect(step.id) for step in journal.steps()))
    return {
        delta.id
        for effect in effects
        for delta in effect.deltas
        for version in (delta.before, delta.after)
        if version and is_named_after(version.entry, secrets)
    }
