"""One entry's file: reading it generously, and writing it exactly as the plugin does."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from loresift.entry import ACTIVE, SUPERSEDED, Entry
from loresift.fields import is_true
from loresift.reason import Refusal
from loresift.sources import front_matter
from loresift.sources.front_matter import items, optional, quote, text_of, word
from loresift.sources.lines import first_line
from loresift.sources.lore.snapshot import ID, MAX_REFS, STATUSES
from loresift.units import iso, parse_time

UNCLEAR_TIME = "undated"
"""The extra field that holds a time which can't be read, or can be read in two ways."""

_OUTSIDE = re.compile(r"[/\\~]|[A-Za-z]:|(?:.*[/\\])?\.\.(?:[/\\]|$)", re.S)
_BARE = re.compile(r"[\w-]+", re.A)
# In quotes, the backslash of "src\new.py" reads as the start of an escape.
_BACKSLASHES = str.maketrans({"\b": r"\b", "\f": r"\f", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


def parse(text: str, path: str, store: str, file_time: int) -> Entry:
    values, body = front_matter.read(text, path)
    get = values.get
    id = word(get("id")).lower()
    if not ID.fullmatch(id):
        if not text.strip():
            raise Refusal("file.empty", path=path)
        if not id:
            raise Refusal("lore.no-id", path=path)
        raise Refusal("lore.bad-id", path=path, id=id[:80])
    status = word(get("status")).lower()
    folder = text_of(get("sourcecwd"))
    extra = {"folder": folder} if folder else {}
    times = {}
    for name in ("created", "updated"):
        spelt = optional(get(name)) or ""
        time = parse_time(spelt, guess=False) if spelt else file_time
        if time is None:
            extra[UNCLEAR_TIME], time = spelt[:80], parse_time(spelt)
        times[name] = file_time if time is None else time
    return Entry(
        store=store,
        id=id,
        path=path,
        title=text_of(get("title")) or first_line(body),
        body=body,
        tags=clean_tags(items(get("tags"))),
        refs=clean_refs(items(get("refs")))[:MAX_REFS],
        status=status if status in STATUSES else ACTIVE,
        pinned=is_true(word(get("pinned"))),
        origin="auto" if word(get("origin")).lower() == "auto" else "tool",
        created=times["created"],
        updated=times["updated"],
        superseded_by=optional(word(get("supersededby")).lower()) if status == SUPERSEDED else None,
        session=optional(get("sourcesession")),
        extra=extra,
    )


def clean_tags(tags: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([tag.strip().lower() for tag in tags if tag.strip()]))


def clean_refs(refs: Iterable[str]) -> tuple[str, ...]:
    """Only paths inside the project."""
    trimmed = (ref.strip().translate(_BACKSLASHES) for ref in refs)
    return tuple(dict.fromkeys([ref for ref in trimmed if ref and not _OUTSIDE.match(ref)]))


def file_name(title: str, id: str) -> str:
    slug = "-".join(re.findall("[a-z0-9]+", title.lower()))[:48].rstrip("-")
    return f"{slug or 'note'}--{id}.md"


def render(entry: Entry) -> str:
    session, folder = entry.session, entry.extra.get("folder")
    keys = {
        "id": entry.id,
        "title": quote(entry.title),
        "tags": quote(entry.tags),
        "refs": quote(entry.refs),
        "status": entry.status,
        "supersededBy": entry.superseded_by,
        "scope": "project",
        "origin": entry.origin,
        "created": iso(entry.created),
        "updated": iso(entry.updated),
        "sourceSession": session and (session if _BARE.fullmatch(session) else quote(session)),
        "sourceCwd": folder and quote(folder),
        "pinned": _flag(entry.pinned),
    }
    lines = "".join(f"{key}: {value}\n" for key, value in keys.items() if value)
    return f"---\n{lines}---\n\n{entry.body}\n"


def edit(text: str, fields: Mapping[str, Any]) -> str:
    document = front_matter.Document(text)
    for name, value in fields.items():
        match name:
            case "body":
                document.set_body(value)
            case "title" | "tags" | "refs":
                document.set(name, quote(value))
            case "pinned":
                document.set(name, _flag(value))
            case "updated":
                document.set(name, iso(value))
            case "status":
                document.set(name, value)
            case "superseded_by":
                document.set("supersededBy", value)
    return str(document)


def _flag(value: bool) -> str:
    return "true" if value else "false"
