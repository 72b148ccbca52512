"""`current.json` as the plugin reads it, and its rules for merging an update."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from loresift.reason import Refusal
from loresift.sources.atoms.layout import parse_document
from loresift.sources.javascript import finite, integer, stringify, trim
from loresift.units import iso

SCHEMA = 2
GROUPS: Mapping[str, Mapping[str, Any]] = {
    "task": {"id": None, "title": "", "status": "unknown", "phase": None, "startedAt": None},
    "progress": {"summary": "", "lastVerifiedAt": None, "verifiedBy": None},
    "git": {"branch": None, "head": None, "dirty": None, "worktree": None, "detached": False},
}
"""Each group's members, with their defaults."""
LISTS: Mapping[str, tuple[str, ...]] = {
    "next": ("step", "why"),
    "blockers": ("text", "since"),
    "decisions": ("text", "id", "ref"),
    "invariants": ("text",),
    "touched": ("path", "why"),
    "openQuestions": ("text",),
}
"""Each list's members, the main one first. Items with only one are stored as bare strings."""
JOURNAL_ORDER = (
    *("task", "progress", "next", "blockers", "decisions"),
    *("touched", "invariants", "openQuestions", "git"),
)
_FLAGS = ("dirty", "detached")

type Stored = dict[str, Any]


def parse_state(data: bytes | None, path: Path) -> Stored:
    """The document as it stands, empty if there is none. Raises `Refusal`."""
    document = parse_document(data, path) or {}
    if (finite(document.get("schema")) or 0) > SCHEMA:
        raise Refusal("atoms.newer", path=str(path), line=1)
    return document


def coerce(document: Mapping[str, Any]) -> Stored:
    def typed(key: str, kind: type) -> Any:
        return value if isinstance(value := document.get(key), kind) else None

    return {
        "schema": SCHEMA,
        "rev": max(integer(document.get("rev")) or 0, 0),
        "projectId": typed("projectId", str),
        "updatedAt": typed("updatedAt", str),
        "updatedBy": typed("updatedBy", dict),
        **{name: section(name, document.get(name)) for name in ("git", *GROUPS, *LISTS)},
    }


def section(name: str, value: Any) -> Any:
    """A group or a list, with all that doesn't belong dropped."""
    if name in LISTS:
        items = (_item(name, item) for item in (value if isinstance(value, list) else ()))
        return list({stringify(item): item for item in items if item}.values())
    if not isinstance(value, dict):
        return dict(GROUPS[name]) if name == "git" else None
    return {
        member: given if isinstance(given := value.get(member), _member_type(member)) else default
        for member, default in GROUPS[name].items()
    }


def _member_type(member: str) -> type:
    return bool if member in _FLAGS else str


def main_text(name: str, item: Any) -> str:
    return item if isinstance(item, str) else str(item[LISTS[name][0]])


def patched(state: Stored, patch: Mapping[str, Any], now: int) -> Stored:
    """Groups merge member by member, lists are appended to, and then `remove` applies."""
    result = dict(state)
    for name in GROUPS.keys() & patch.keys():
        result[name] = _merged(name, state[name], patch[name], now)
    for name in LISTS.keys() & patch.keys():
        result[name] = section(name, [*state[name], *patch[name]])
    for removal in patch.get("remove", ()):
        name, match = removal["field"], removal["match"]
        result[name] = [item for item in result[name] if match not in main_text(name, item)]
    return result


def query_lines(state: Stored) -> tuple[str, ...]:
    """What an automatic step adds to the user's words before it asks the gate."""
    task = state["task"] or {}
    listed = (main_text(name, item) for name in ("touched", "blockers") for item in state[name])
    return tuple(filter(None, (task.get("title"), task.get("phase"), *listed)))


def _merged(name: str, old: Stored | None, patch: Stored | None, now: int) -> Any:
    if patch is None:
        return section(name, None)
    given = {k: v for k, v in patch.items() if v is not None or k not in ("summary", "detached")}
    merged = section(name, {**(old or {}), **given})
    if name == "task" and old is None:
        merged["startedAt"] = merged["startedAt"] or iso(now)
    if patch.get("verifiedBy") == "test":
        merged["lastVerifiedAt"] = merged["lastVerifiedAt"] or iso(now)
    return merged


def _item(name: str, value: Any) -> Any:
    members = LISTS[name]
    if len(members) == 1:
        text = value.get("text") if isinstance(value, dict) else value
        return trim(text) if isinstance(text, str) else None
    item = {}
    for member in members if isinstance(value, dict) else ():
        if isinstance(text := value.get(member), str):
            text = text if member == "since" else trim(text)
            item[member] = text.replace("\\", "/") if member == "path" else text
    return {key: text for key, text in item.items() if text} if item.get(members[0]) else None
