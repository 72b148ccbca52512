"""Entries as JSON: what commands print, and what `importing` reads back."""

from collections.abc import Iterable
from typing import Any

from loresift.entry import Entry
from loresift.selection import Selection
from loresift.stores.store import Store
from loresift.units import iso
lazy from loresift.project.project import Project


def as_json(project: Project, entries: Iterable[Entry]) -> list[dict[str, Any]]:
    """The true text, with nothing masked. `reason` is a code, the same in every language."""
    selections: dict[str, Selection] = {}
    described = []
    for entry in entries:
        store = project.store(entry.store)
        if store.key not in selections:
            selections[store.key] = store.selection()
        described.append(_describe(store, selections[store.key], entry))
    return described


def _describe(store: Store, selection: Selection, entry: Entry) -> dict[str, Any]:
    return {
        "id": entry.id,
        "store": store.name,
        "source": store.source.format,
        "project": store.source.project,
        "path": entry.path,
        "title": entry.title,
        "body": entry.body,
        "tags": list(entry.tags),
        "refs": list(entry.refs),
        "kind": entry.kind,
        "status": entry.status,
        "pinned": entry.pinned,
        "origin": entry.origin,
        "created": iso(entry.created),
        "updated": iso(entry.updated),
        "superseded_by": entry.superseded_by,
        "session": entry.session,
        "extra": dict(entry.extra),
        "injection": selection.mark(entry),
        "reason": selection.explain(entry).reason.code,
    }
