"""Reads drafts from exported entries: JSON Lines, or one JSON array."""

import json
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from loresift.entry import ACTIVE, Draft, Origin
from loresift.reason import Refusal
from loresift.units import parse_time

_DERIVED = {"store", "project", "path", "injection", "reason", "score", "explanation", "verbs"}
"""Keys that describe where an entry was, not the entry."""


class _Shape(Struct):
    id: str | None = None
    source: str = ""
    title: str = ""
    body: str = ""
    tags: tuple[str, ...] = ()
    refs: tuple[str, ...] = ()
    kind: str = ""
    status: str = ACTIVE
    pinned: bool = False
    origin: Origin = "tool"
    created: str = ""
    updated: str = ""
    superseded_by: str | None = None
    session: str | None = None
    extra: dict[str, str | bool | int | float | None] = {}


class Incoming(Struct, frozen=True):
    number: int
    """Its line, or its place in the array."""
    draft: Draft
    source: str
    """The format that it was exported from, if it says."""
    unknown: tuple[str, ...]
    """Keys that mean nothing to us."""


def read(text: str) -> Iterator[Incoming | Refusal]:
    """A line that is no entry is refused by its number, and doesn't hide the others."""
    for number, value in _values(text.removeprefix("\ufeff")):
        try:
            if isinstance(value, Exception):
                raise value
            yield _incoming(number, value)
        except (ValueError, RecursionError) as error:
            cause = error.msg if isinstance(error, json.JSONDecodeError) else str(error)
            yield Refusal("import.not-an-entry", line=number, cause=cause)


def _values(text: str) -> Iterator[tuple[int, Any]]:
    # The standard library's parser, as valid stores hold lone surrogates that msgspec rejects.
    whole = _parse(text)
    if isinstance(whole, list | dict):
        yield from enumerate(whole if isinstance(whole, list) else [whole], 1)
    elif isinstance(whole, json.JSONDecodeError) and text.lstrip().startswith("["):
        yield whole.lineno, whole
    else:
        # Not splitlines, which also splits at characters that a JSON string may hold.
        lines = enumerate(text.split("\n"), 1)
        yield from ((number, _parse(line)) for number, line in lines if line.strip())


def _parse(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        return error


def _incoming(number: int, value: Any) -> Incoming:
    given = {k: v for k, v in msgspec.convert(value, dict[str, Any]).items() if v is not None}
    fields = msgspec.structs.asdict(msgspec.convert(given, _Shape))
    source = fields.pop("source")
    for name in ("created", "updated"):
        spelt = fields[name]
        fields[name] = parse_time(spelt, guess=False) if spelt else None
        if spelt and fields[name] is None:
            raise ValueError(f"Expected a time such as 2026-03-02, got {spelt!r} - at `$.{name}`")
    fields["status"] = fields["status"].strip().lower() or ACTIVE
    unknown = given.keys() - _DERIVED - set(_Shape.__struct_fields__)
    return Incoming(number, Draft(**fields), source, tuple(sorted(unknown)))
