"""The memory tool, and its three actions that write."""

from __future__ import annotations

import re

from loresift.agent.options import TOOL_NAME, read_options
from loresift.agent.served import Served
from loresift.agent.sessions import Sessions
from loresift.agent.tools import lookup, notes
from loresift.agent.tools.arguments import DESCRIPTION, MemoryArguments
from loresift.agent.tools.base import Answer, Call, Tool, refuse_secrets
from loresift.change import Add, Forget, Update
from loresift.entry import Draft, Entry
from loresift.reason import Refusal

_TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")


def offer(served: Served) -> Tool[MemoryArguments] | None:
    options = read_options(served.store)
    name = options.tool_name if _TOOL_NAME.fullmatch(options.tool_name) else TOOL_NAME
    return Tool(name, DESCRIPTION, MemoryArguments, _run) if options.tool_enabled else None


def _run(call: Call, given: MemoryArguments) -> Answer:
    if given.action in ("search", "list"):
        return lookup.find(call, given)
    refuse_secrets(*given.texts())
    if given.action == "add":
        return notes.add(call, given) if given.scope == "session" else _add(call, given)
    if not given.id:
        raise Refusal("tool.needs", action=given.action, argument="id")
    if given.action == "update" and not given.fields():
        raise Refusal("tool.nothing-to-update")
    if given.id.startswith(notes.PREFIX):
        return notes.change(call, given)
    return _update(call, given) if given.action == "update" else _forget(call, given)


def _add(call: Call, given: MemoryArguments) -> Answer:
    draft = Draft(**given.fields(), session=call.session)
    outcome = call.apply([Add(call.served.store.key, draft, given.supersedes or None)])
    replaced = {"superseded": given.supersedes} if given.supersedes else {}
    return {"added": call.show(outcome.entries[0]), **replaced, **call.notes(outcome.notes)}


def _update(call: Call, given: MemoryArguments) -> Answer:
    change = Update(call.served.store.key, given.id, given.fields(), _base(call, given))
    outcome = call.apply([change])
    return {"updated": call.show(outcome.entries[0]), **call.notes(outcome.notes)}


def _forget(call: Call, given: MemoryArguments) -> Answer:
    outcome = call.apply([Forget(call.served.store.key, given.id, _base(call, given))])
    return {"forgotten": given.id, **call.notes(outcome.notes)}


def _base(call: Call, given: MemoryArguments) -> Entry | None:
    """The version that the agent knows. One that it read in a block is known only by its time."""
    store = call.served.store
    if shown := call.desk.shown.get((call.session, (store.key, given.id))):
        return shown
    entry = store.entries.get(given.id)
    session = Sessions(store).get(call.session) if call.session else None
    sent = session.sent if session else None
    if entry and sent and entry.id in sent.ids and entry.updated > sent.time:
        raise Refusal("tool.changed-since-sent", entry, id=entry.id)
    return entry
