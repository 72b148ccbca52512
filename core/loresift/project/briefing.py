"""The state and the documents as JSON, and a memory as a proposal: alike for people and agents."""

import textwrap
from typing import Any

from loresift.entry import Entry
from loresift.sources.workspace import Revision, State
from loresift.units import iso
lazy from loresift.review import mask, masked

_LONGEST_TITLE = 80


def state_json(state: State) -> dict[str, Any]:
    handoff = state.handoff
    return {
        "started": state.exists,
        "revision": state.revision,
        "updated": iso(state.updated) if state.updated else None,
        "parts": {name: list(map(dict, items)) for name, items in state.items.items()},
        "handoff": handoff and revision_json(handoff.revision) | {"summary": handoff.summary},
    }


def revision_json(revision: Revision) -> dict[str, Any]:
    return {
        "revision": revision.number,
        "time": iso(revision.time) if revision.time else None,
        "changed": list(revision.sections),
        "source": revision.source,
        "session": revision.session,
    }


def document_json(document: Entry) -> dict[str, Any]:
    return {
        "path": document.id,
        "title": document.title,
        "status": document.status,
        "kind": document.kind,
        "tags": list(document.tags),
        "updated": iso(document.updated),
    }


def as_proposal(entry: Entry) -> tuple[str, str]:
    """A title and a body. Credentials are masked, as a proposal is meant to be committed."""
    entry = masked(entry)
    label = (entry.title or entry.body.strip()).partition("\n")[0].lstrip("# ")
    title = next(iter(textwrap.wrap(label[: 2 * _LONGEST_TITLE], _LONGEST_TITLE)), entry.id)
    refs = "\n".join(f"- `{ref}`" for ref in entry.refs)
    parts = filter(None, (entry.body.strip() or entry.title, refs))
    return title.rstrip(".。"), mask("\n\n".join(parts))
