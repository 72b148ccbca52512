"""One stored record, read as the plugin coerces it."""

import math
import re
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

from loresift.entry import ACTIVE, Draft, Entry
from loresift.sources.javascript import cut, finite, integer, round_half_up, squeeze, trim
from loresift.units import DAY, iso, parse_time, utf16_size, well_formed

type Atom = dict[str, Any]
"""A record as it is stored, with any keys that we don't know."""

FORGOTTEN = "forgotten"
RULE, FACT = "constraint", "fact"
KINDS = (RULE, "decision", FACT, "task", "preference", "pitfall", "summary", "question")
MAX_TEXT = 480
MAX_ITEMS = 12
MAX_SEEN = 100_000
REMEMBERED = {"weight": 3, "confidence": 0.8}
EXTRACTED = {"weight": 2, "confidence": 0.7}

_DECIMAL = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_RADIX = re.compile(r"0(?:x[0-9a-f]+|o[0-7]+|b[01]+)", re.I)


def tokens_in(text: str) -> int:
    """The plugin's only estimate of a text's cost."""
    return math.ceil(utf16_size(text) / 4)


def clean_text(text: str) -> str:
    return cut(squeeze(text), MAX_TEXT)


def one_text(memory: Draft | Entry) -> str:
    """An atom has no title, so one goes in front of the body, unless that starts with it."""
    title, body = squeeze(memory.title), squeeze(memory.body)
    if body.lower().startswith(title.lower().removesuffix("…")):
        return body
    return f"{title.rstrip(':：')}: {body}" if body else title


def atom_id(kind: str, text: str) -> str:
    """Of a cleaned text. Its cut can leave a final space, which the id doesn't count."""
    return sha256(f"{kind}\0{well_formed(text.rstrip(' ').lower())}".encode()).hexdigest()[:16]


def clean_list(value: object) -> tuple[str, ...]:
    if not value or not isinstance(value, list | tuple):
        return ()
    kept: dict[str, str] = {}
    for item in value:
        if isinstance(item, str) and (item := trim(item.replace("\\", "/"))):
            kept.setdefault(item.lower(), item)
    return tuple(kept.values())[:MAX_ITEMS]


def to_number(value: object) -> float | None:
    """JavaScript's `Number(value)`, where that is finite."""
    match value:
        case None | [] | [None]:
            return 0
        case bool():
            return int(value)
        case [str() | int() | float() | list() as only] if not isinstance(only, bool):
            return to_number(only)
        case str():
            text = trim(value) or "0"
            if _DECIMAL.fullmatch(text):
                return finite(float(text))
            return finite(int(text, 0)) if _RADIX.fullmatch(text) else None
    return finite(value)


def to_entry(atom: object, store: str, path: str) -> Entry | None:
    """None for a record that the plugin skips."""
    if not isinstance(atom, dict) or not isinstance(text := atom.get("text"), str):
        return None
    if not (text := clean_text(text)):
        return None
    kind = stored if (stored := atom.get("kind")) in KINDS else FACT
    source = source_of(atom)
    extra: dict[str, Any] = {
        "weight": round_half_up(_clamped(atom, "weight", 2, 1, 5)),
        "confidence": round_half_up(_clamped(atom, "confidence", 0.5, 0, 1) * 100) / 100,
        "seen": round_half_up(_clamped(atom, "seen", 1, 1, MAX_SEEN)),
    }
    if source["compactionId"]:
        extra["compaction"] = source["compactionId"]
    created_at = _string(atom.get("createdAt"))
    updated_at = _string(atom.get("updatedAt")) or created_at
    created = parse_time(created_at) if created_at else None
    updated = parse_time(updated_at) if updated_at and updated_at != created_at else created
    if updated is None:
        extra["undated"] = "unreadable" if updated_at else "missing"
    standing = atom.get("standing")
    return Entry(
        body=text,
        tags=clean_list(atom.get("tags")),
        refs=clean_list(atom.get("files")),
        kind=kind,
        status=FORGOTTEN if atom.get("forgotten") is True else ACTIVE,
        pinned=standing if isinstance(standing, bool) else kind == RULE,
        session=source["sessionId"],
        extra=extra,
        store=store,
        id=atom_id(kind, text),
        path=path,
        origin="auto" if source["sessionId"] or source["compactionId"] else "tool",
        created=created or updated or 0,
        updated=updated or created or 0,
    )


def source_of(atom: Mapping[str, Any]) -> dict[str, Any]:
    source = stored if isinstance(stored := atom.get("source"), dict) else {}
    seq = source.get("seq")
    return {
        "sessionId": _string(source.get("sessionId")),
        "compactionId": _string(source.get("compactionId")),
        "seq": None if seq is None else integer(seq),
    }


def age_in_days(entry: Entry, now: int) -> float | None:
    """None if its date can't be read. The plugin dates an atom without one as it reads it."""
    if undated := entry.extra.get("undated"):
        return 0 if undated == "missing" else None
    return max(0, now - entry.updated) / DAY


def new_atom(draft: Draft, now: int) -> Atom:
    """What `memory_remember` would store or, for an `auto` draft, the extractor."""
    extracted, imported = draft.origin == "auto", draft.created is not None
    numbers = {"seen": 1, **(EXTRACTED if extracted else REMEMBERED), **draft.extra}
    created = now if draft.created is None else draft.created
    source = {
        "sessionId": draft.session,
        "compactionId": draft.extra.get("compaction"),
        "seq": draft.extra.get("seq"),
    }
    return {
        "schema": 1,
        "id": atom_id(draft.kind, draft.body),
        "kind": draft.kind,
        "text": draft.body,
        "tags": list(clean_list(draft.tags)),
        "files": list(clean_list(draft.refs)),
        "weight": numbers["weight"],
        "confidence": round_half_up(numbers["confidence"] * 100) / 100,
        "standing": draft.pinned or (draft.kind == RULE and not imported),
        "seen": round_half_up(_clamped(numbers, "seen", 1, 1, MAX_SEEN)),
        "createdAt": iso(created),
        "updatedAt": iso(created if draft.updated is None else draft.updated),
        "source": source_of({"source": source} if extracted else {}),
        "forgotten": draft.status == FORGOTTEN,
    }


def reinforced(atom: Atom, entry: Entry, again: Atom) -> Atom:
    """The stored atom, once the same statement has been seen `again`."""
    source = atom["source"] if isinstance(atom.get("source"), dict) else {}
    latest = {key: value for key, value in again["source"].items() if value is not None}
    last_seen = _string(atom.get("updatedAt")) or _string(atom.get("createdAt")) or ""
    return atom | {
        "tags": list(clean_list([*entry.tags, *again["tags"]])),
        "files": list(clean_list([*entry.refs, *again["files"]])),
        "weight": max(entry.extra["weight"], again["weight"]),
        "confidence": max(entry.extra["confidence"], again["confidence"]),
        "standing": entry.pinned or again["standing"],
        "seen": min(entry.extra["seen"] + 1, MAX_SEEN),
        "updatedAt": max(last_seen, again["updatedAt"]),
        "source": source | source_of(atom) | latest,
        "forgotten": entry.status == FORGOTTEN or again["forgotten"],
    }


def _clamped(atom: Mapping[str, Any], key: str, default: float, low: int, high: int) -> float:
    value = atom.get(key, default)
    if type(value) in (int, float) and low <= value <= high:  # nearly always, and much quicker
        return float(value)
    number = to_number(value)
    return default if number is None else min(max(number, low), high)


def _string(value: object) -> str | None:
    return value if value and isinstance(value, str) else None
