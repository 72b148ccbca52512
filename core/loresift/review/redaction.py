"""The changes that erase an entry's secrets, and where copies may outlive them."""

from collections.abc import Sequence
from pathlib import Path

from loresift.change import Redact
from loresift.entry import Entry
from loresift.reason import why
from loresift.review import git
from loresift.review.finding import Redaction
from loresift.review.masking import mask
from loresift.review.reading import all_text
from loresift.review.secrets import find_secrets
from loresift.stores.store import Store


def plan_redaction(entry: Entry, stores: Sequence[Store]) -> Redaction:
    """It covers each store of the entry's repository, and any other whose entries hold a value."""
    text = all_text(entry)
    values = tuple(dict.fromkeys(text[s.start : s.end] for s in find_secrets(text)))
    home = next((store.source.root for store in stores if store.key == entry.store), None)
    changes = []
    remains = []
    for store in stores:
        holders = [
            other
            for other in store.entries.values()
            if any(map(all_text(other).__contains__, values))
        ]
        # A value may also lie outside the entries: in a snapshot, a tombstone or the task state.
        is_readable = store.snapshot.exists and not store.snapshot.unreadable
        is_beside = home is not None and store.source.root == home and is_readable
        if values and (holders or is_beside or store.key == entry.store):
            changes.append(Redact(store.key, values))
        if root := store.source.root:
            paths = {Path(holder.path) for holder in holders}
            committed = [
                path for path in paths if path.is_relative_to(root) and git.tracks(root, path)
            ]
            remains += [why("review.in-git", path=mask(str(path))) for path in sorted(committed)]
    return Redaction(tuple(changes), (*remains, why("review.elsewhere")))
