"""The memory tool's writes to a session's scratch notes."""

import os
from typing import Any

from msgspec.structs import replace

from loresift.agent.scratch import Scratch
from loresift.agent.tools.arguments import MemoryArguments
from loresift.agent.tools.base import MAX_TEXT, Answer, Call
from loresift.entry import Entry
from loresift.fields import Field
from loresift.reason import Refusal
from loresift.stores.duplicates import DuplicateCheck

PREFIX = "note-"
"""No format's ids start so."""

_FIELDS = {
    field.name: field
    for field in (
        Field("title", "line", limit=200),
        Field("body", "text", limit=MAX_TEXT // 2),
        Field("tags", "list", high=10, limit=100),
        Field("refs", "list", high=10, limit=200),
        Field("pinned", "flag"),
    )
}


def add(call: Call, given: MemoryArguments) -> Answer:
    store, session = call.served.store, _session(call)
    now, id = call.served.project.env.clock(), PREFIX + os.urandom(3).hex()
    blank = Entry(store=store.key, id=id, origin="tool", session=session, created=now, updated=now)
    note = _changed(blank, given.fields())
    with Scratch(store).edit(session) as notes:
        if given.supersedes and notes.pop(given.supersedes, None) is None:
            raise Refusal("scratch.supersedes", id=given.supersedes)
        if twin := DuplicateCheck().twin(note, [*notes.values(), *store.entries.values()]):
            raise Refusal("entry.duplicate", twin, id=twin.id, label=twin.label)
        notes[id] = note
    return {"added": show(call, note)}


def change(call: Call, given: MemoryArguments) -> Answer:
    with Scratch(call.served.store).edit(_session(call)) as notes:
        if (note := notes.pop(given.id, None)) is None:
            raise Refusal("entry.not-found", id=given.id)
        if given.action == "forget":
            return {"forgotten": note.id}
        now = call.served.project.env.clock()
        note = notes[note.id] = _changed(replace(note, updated=now), given.fields())
    return {"updated": show(call, note)}


def show(call: Call, note: Entry) -> Answer:
    shown = call.show(note)
    del shown["status"]
    return {**shown, "scope": "session"}


def _changed(note: Entry, fields: dict[str, Any]) -> Entry:
    for name, value in fields.items():
        if name not in _FIELDS:
            raise Refusal("field.unsupported", field=name, format="scratch", fields=tuple(_FIELDS))
        _FIELDS[name].check(value)
    changed = replace(note, **fields)
    if not changed.label.strip():
        raise Refusal("field.empty", field="body")
    return changed


def _session(call: Call) -> str:
    if call.session is None:
        raise Refusal("scratch.no-session")
    return call.session
