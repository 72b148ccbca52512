"""An entry as the plugin holds it after loading, and the limits on writing one."""

from collections.abc import Container, Mapping
from typing import Any, cast

from loresift.entry import ACTIVE, SUPERSEDED
from loresift.fields import Field
from loresift.sources.javascript import WHITE_SPACE, finite, integer, trim
from loresift.storage.cache import slug

type Item = Mapping[str, Any]
"""The plugin's own keys, in its order. Those with no value are absent."""

WORK, LESSONS, ACTIONS, NOTE = SECTIONS = ("work", "lessons", "actions", "note")
ARCHIVED = "archived"
STATUSES = (ACTIVE, SUPERSEDED, ARCHIVED)
ID_DIGITS = 12
MAX_TITLE = 200

BODY = Field("body", "text", "", required=True, limit=262_144)
LINKS = Field("supersedes", "list", (), high=64, limit=128)
FIELDS = (
    Field("title", "line", "", limit=MAX_TITLE),
    BODY,
    Field("kind", "choice", LESSONS, choices=SECTIONS),
    Field("tags", "list", (), high=64, limit=128),
    Field("importance", "integer", 3, low=1, high=5),
    Field("status", "choice", ACTIVE, choices=STATUSES),
    Field("pinned", "flag", False),
    Field("supersedes", "line", ""),
)


def normalize(raw: Mapping[str, Any], now: int) -> dict[str, Any]:
    """Bad values are reset and unknown keys dropped. A missing id becomes the empty string."""
    get = raw.get
    id, section, title, content = get("id"), get("section"), get("title"), get("content")
    item: dict[str, Any] = {
        "id": id if type(id) is str else "",
        "section": SECTIONS[SECTIONS.index(section)] if section in SECTIONS else NOTE,
    }
    if title and type(title) is str:
        item["title"] = title
    item["content"] = content if type(content) is str else ""
    item["time"] = number(get("time"), now)
    if ("source" in raw or "sessionId" in raw) and (source := _source(raw)):
        item["source"] = source
    importance, status = get("importance"), get("status")
    valid = importance is not True and importance in (1, 2, 3, 4, 5)
    item["importance"] = int(cast(float, importance)) if valid else 3
    item["pinned"] = get("pinned") is True
    item["status"] = STATUSES[STATUSES.index(status)] if status in STATUSES else ACTIVE
    for name in ("supersedes", "tags"):
        if name in raw and (strings := clean_list(raw[name])):
            item[name] = strings
    return item


def number(value: object, default: float) -> float:
    """A finite number, as an int if it is whole."""
    if type(value) is int and value.bit_length() < 64:
        return value
    found = finite(value)
    if found is None:
        return default
    return int(found) if found % 1 == 0 and abs(found) < 2**63 else float(found)


def clean_list(values: object) -> tuple[str, ...]:
    if not isinstance(values, list | tuple):
        return ()
    kept = {value.strip(WHITE_SPACE): None for value in values if type(value) is str}
    kept.pop("", None)
    return tuple(kept)


def derived_id(seed: str, taken: Container[str]) -> str:
    """An id that is the same on every load, for an entry that has none of its own."""
    id = slug(seed)[:ID_DIGITS]
    while id in taken:
        id = slug(id)[:ID_DIGITS]
    return id


def _source(raw: Mapping[str, Any]) -> dict[str, Any]:
    given = raw["source"] if isinstance(raw.get("source"), dict) else {}
    source: dict[str, Any] = {}
    for session in (given.get("sessionId"), raw.get("sessionId")):
        if isinstance(session, str) and trim(session):
            source["sessionId"] = trim(session)
            break
    if (turn := integer(given.get("turnId"))) and turn >= 1:
        source["turnId"] = turn
    return source
