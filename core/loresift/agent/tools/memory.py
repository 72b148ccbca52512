"""The memory tool, and its three actions that write."""

import re
from collections.abc import Sequence

from loresift.agent.options import TOOL_NAME, read_options
from loresift.agent.served import Served
from loresift.agent.sessions import Sessions
from loresift.agent.tools import lookup, notes
from loresift.agent.tools.arguments import DESCRIPTION, MemoryArguments
from loresift.agent.tools.base import Answer, Call, Tool, refuse_secrets
from loresift.change import Add, Delta, Forget, Update
from loresift.entry import ACTIVE, Draft, Entry
from loresift.reason import Refusal
from loresift.stores.history import read_history
from loresift.stores.store import Store

_TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_RECENT_STEPS = 50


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
    if (entry := store.entries.get(given.id)) is None:
        return None
    shown = call.desk.shown.get((call.session, entry.key))
    session = Sessions(store).get(call.session) if call.session and not shown else None
    sent = session.sent if session and entry.id in (session.visible or ()) else None
    known_active = shown.status == ACTIVE if shown else sent is not None
    if known_active and entry.status != ACTIVE and not given.status:
        call.show(entry)  # a second try goes ahead, though no agent will be sent the result
        raise Refusal("tool.retired-since", _successor(store, entry) or entry, id=entry.id)
    # Some formats keep an entry's date when it is edited.
    if sent and max(entry.updated, _latest_step(store, entry)[0]) > sent.time:
        raise Refusal("tool.changed-since-sent", entry, id=entry.id)
    return shown or entry


def _successor(store: Store, old: Entry) -> Entry | None:
    """Where an id comes from the text, only the step that reworded an entry names its new one."""
    if old.superseded_by:
        return store.entries.get(old.superseded_by)
    match [delta for delta in _latest_step(store, old)[1] if delta.id != old.id]:
        case [Delta(id=id, before=None)]:
            return store.entries.get(id)
    return None


def _latest_step(store: Store, entry: Entry) -> tuple[int, Sequence[Delta]]:
    """When a recent step changed the entry, and all that it changed."""
    for past in read_history([store])[:_RECENT_STEPS]:
        for _, effect in past.effects():
            if any(delta.id == entry.id for delta in effect.deltas):
                return past.step.time, effect.deltas
    return 0, ()
