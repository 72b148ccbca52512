"""Erasing text from the copies that we keep: journals, caches and session records."""

from __future__ import annotations

import shutil
from collections.abc import Sequence

from loresift.storage.journal import Journal
from loresift.storage.scrub import scrub_private_files
from loresift.stores.store import Store


def erase_our_copies(store: Store, secrets: Sequence[str]) -> None:
    """After a redaction. The caller holds the store's lock."""
    shutil.rmtree(store.source.cache_dir, ignore_errors=True)
    for id in _named_after(store.journal, secrets):
        store.journal.purge(id)
    # Stores can share a file, so another store's patches can hold this one's text.
    for folder in store.state_dir.parent.glob("*/journal"):
        Journal(folder).drop_patches()
    scrub_private_files(store.source.env.state_dir, secrets)


def _named_after(journal: Journal, secrets: Sequence[str]) -> set[str]:
    """A file's name is made from its title, in a spelling that scrubbing can't find."""
    effects = filter(None, (journal.effect(step.id) for step in journal.steps()))
    return {
        delta.id
        for effect in effects
        for delta in effect.deltas
        for version in (delta.before, delta.after)
        if version and any(secret and secret in version.entry.title for secret in secrets)
    }
