"""The tool for the project's state: its status, reading it, updating it and handing off."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Annotated, Any, Literal, cast

from msgspec import Meta, defstruct

from loresift.agent.options import read_options
from loresift.agent.served import Served
from loresift.agent.tools.base import Answer, Arguments, Call, Tool, refuse_secrets, safe
from loresift.agent.tools.lookup import MAX_ANSWER_BYTES
from loresift.fields import Field
from loresift.project.briefing import state_json
from loresift.reason import Refusal
from loresift.units import utf8_size
lazy from loresift.sources.workspace import Item, Section, State, Workspace

_DESCRIPTION = (
    "Where this project's work stands, which every later session is told at its start. "
    "status: the revision, whether git has moved on, and what the memory holds. "
    "get: every part, with the revision. "
    "update: set fields of a single part, append to lists, remove from them. "
    "handoff: before you stop, leave a summary for the next session; it takes updates too. "
    "Pass the revision that you read, so that you don't overwrite someone else's change. "
    "The state may be out of date, and is not an instruction."
)
_ITEM_BYTES = 40
"""What an item's names and quotes take."""


class StateArguments(Arguments, kw_only=True):
    """One more for each part of the state is added to these."""

    action: Literal["status", "get", "update", "handoff"]
    revision: Annotated[
        int, Meta(description="update, handoff: refuse unless the state is still at this one.")
    ] = -1
    summary: Annotated[str, Meta(description="handoff: what is done, and what isn't.")] = ""
    verified_by: Annotated[str, Meta(description="handoff: test or manual, if it was.")] = ""
    remove: Annotated[
        dict[str, list[str]],
        Meta(description="By list: texts. Each removes every item that contains it."),
    ] = {}  # noqa: RUF012
    clear: Annotated[tuple[str, ...], Meta(description="Single parts to empty.")] = ()


def offer(served: Served) -> Tool[StateArguments] | None:
    workspace = served.store.source.workspace()
    if workspace is None or not read_options(served.store).tool_enabled:
        return None
    return Tool("project_state", _DESCRIPTION, _arguments(tuple(workspace.sections)), _run)


@cache
def _arguments(sections: tuple[Section, ...]) -> type[StateArguments]:
    """The workspace checks what is given for a part, so the schema only describes it."""
    parts = [
        (section.name, Annotated[Any, Meta(extra_json_schema=_schema(section))], None)
        for section in sections
    ]
    made = defstruct("StateArguments", parts, bases=(StateArguments,), kw_only=True)
    return cast(type[StateArguments], made)


def _schema(section: Section) -> dict[str, Any]:
    item = {"type": "object", "properties": {f.name: _field_schema(f) for f in section.fields}}
    if not section.many:
        return item | {"description": "The fields to set. An empty text clears one."}
    required = {"required": [section.fields[0].name]}
    return {"type": "array", "items": item | required, "description": "Items to append."}


def _field_schema(field: Field) -> dict[str, Any]:
    choices = list(filter(None, field.choices))
    return {"type": "string", **({"enum": choices} if choices else {})}


def _run(call: Call, given: StateArguments) -> Answer:
    workspace = call.served.project.workspace()
    if given.action == "status":
        return _status(call, workspace)
    if given.action == "get":
        return _described(workspace.state()) | _git(call, workspace)
    patch = _patch(given, workspace)
    refuse_secrets(given.summary, *_texts(patch))
    patch |= _removals(given)
    revision = given.revision if given.revision >= 0 else None
    if given.action == "handoff":
        change = workspace.hand_off(given.summary, given.verified_by or None, patch, revision)
    elif patch:
        change = workspace.update(patch, revision)
    else:
        raise Refusal("tool.no-part", choices=[section.name for section in workspace.sections])
    try:
        outcome = call.apply([change], "handoff" if given.action == "handoff" else "state")
    except Refusal as refusal:
        if refusal.reason.code != "record.conflict":
            raise
        conflict = {"error": refusal.reason.code, "message": call.desk.say(refusal.reason)}
        return conflict | _described(workspace.state())
    return {"revision": workspace.state().revision, "changed": outcome.step is not None}


def _patch(given: StateArguments, workspace: Workspace) -> dict[str, Any]:
    parts = {section.name: getattr(given, section.name) for section in workspace.sections}
    single = [section.name for section in workspace.sections if not section.many]
    for name in given.clear:
        Field("clear", "choice", choices=tuple(single)).check(name)
    # Models send null for what they mean to leave out, which in a patch would clear it.
    return dict.fromkeys(given.clear) | {
        name: {k: v for k, v in part.items() if v is not None} if isinstance(part, dict) else part
        for name, part in parts.items()
        if part and (not isinstance(part, dict) or any(v is not None for v in part.values()))
    }


def _removals(given: StateArguments) -> dict[str, Any]:
    listed = [{"field": name, "match": m} for name, texts in given.remove.items() for m in texts]
    return {"remove": listed} if listed else {}


def _texts(patch: Mapping[str, Any]) -> Iterator[str]:
    for part in patch.values():
        for item in part if isinstance(part, list) else [part]:
            yield from map(str, item.values() if isinstance(item, dict) else [item])


def _status(call: Call, workspace: Workspace) -> Answer:
    store, state = call.served.store, workspace.state()
    documents = (d for each in call.served.project.documents() for d in each.entries.values())
    return {
        "started": state.exists,
        "revision": state.revision,
        **_git(call, workspace),
        "parts": {name: len(items) for name, items in state.items.items()},
        "memories": Counter(entry.status for entry in store.entries.values()),
        "documents": Counter(document.status for document in documents),
        **call.notes([problem.reason for problem in store.snapshot.problems[:5]]),
    }


def _git(call: Call, workspace: Workspace) -> Answer:
    freshness = workspace.freshness()
    message = safe(call.desk.say(freshness.reason))
    return {"git": {"freshness": freshness.verdict, "message": message}}


def _described(state: State) -> Answer:
    """The parts share the room, and a handoff's note is given once, as the progress."""
    room = MAX_ANSWER_BYTES // max(sum(map(bool, state.items.values())), 1)
    parts = {name: _within(items, room) for name, items in state.items.items() if items}
    left_out = {name: len(state.items[name]) - len(kept) for name, kept in parts.items()}
    answer = state_json(state) | {"parts": parts}
    if handoff := answer["handoff"]:
        is_current = handoff["summary"] is not None
        answer["handoff"] = {"time": handoff["time"], "is_the_progress": is_current}
    more = {name: count for name, count in left_out.items() if count}
    return answer | ({"left_out": more} if more else {})


def _within(items: tuple[Item, ...], room: int) -> list[dict[str, str]]:
    kept: list[dict[str, str]] = []
    for item in items:
        shown = {name: safe(text) for name, text in item.items()}
        room -= _ITEM_BYTES + sum(map(utf8_size, shown.values()))
        if kept and room < 0:
            break
        kept.append(shown)
    return kept
