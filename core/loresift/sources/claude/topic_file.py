"""One topic's file, in its flat, nested and bare forms."""

import re
from collections.abc import Mapping
from typing import Any

from loresift.entry import Draft, Entry
from loresift.reason import Refusal
from loresift.sources import front_matter
from loresift.sources.front_matter import Values, optional, scalar, text_of, word
from loresift.sources.lines import first_line
from loresift.units import iso, parse_time

_KEYS = {"title": "description", "kind": "type", "name": "name", "updated": "modified"}
_NAME_WORDS = 6
_LONGEST_WORD = 16
_MIXED = re.compile(r"(?<![!-~])(?=[!-~]*\d)(?=[!-~]*[A-Za-z])[!-~]{8,}")
"""A run of letters and digits, with any signs between them."""


def parse(text: str, path: str, store: str, id: str, file_time: int) -> Entry:
    values, body = front_matter.read(text, path)
    if not text.strip("\ufeff \t\r\n"):
        raise Refusal("file.empty", path=path)
    name, description = text_of(_get(values, "name")), text_of(_get(values, "description"))
    updated = _time(values, "modified") or file_time
    return Entry(
        store=store,
        id=id,
        path=path,
        title=description.replace("\n", " ") or name or first_line(body) or id,
        body=body,
        kind=word(_get(values, "type")).lower(),
        created=_time(values, "created") or _time(values, "date") or updated,
        updated=updated,
        session=optional(_get(values, "originsessionid")),
        extra={"name": name},
    )


def render(draft: Draft, name: str) -> str:
    lines = [
        f"name: {scalar(name)}",
        f"description: {scalar(draft.title)}",
        "metadata:",
        f"  type: {scalar(draft.kind)}",
    ]
    if draft.session:
        lines.append(f"  originSessionId: {scalar(draft.session)}")
    body = f"\n{draft.body}\n" if draft.body else ""
    return "---\n" + "".join(f"{line}\n" for line in lines) + f"---\n{body}"


def edit(text: str, fields: Mapping[str, Any]) -> str:
    values, _ = front_matter.read(text, "")
    document = front_matter.Document(text)
    if not front_matter.has_front_matter(text) and front_matter.has_front_matter(
        fields.get("body", "")
    ):
        document.set("description", scalar(first_line(text)))  # or the body would be taken for it
    for name, value in fields.items():
        if name == "body":
            document.set_body(value)
        elif name != "updated":
            document.set(_key(values, _KEYS[name]), scalar(value) if value else None)
        elif _get(values, "modified"):
            document.set(_key(values, "modified"), iso(value))
    return str(document)


def stem(title: str) -> str:
    """A file's name for a title. It shows unmasked, so what may be a credential stays out."""
    words = re.findall(r"[a-z0-9]+|[^\W_a-z0-9]{1,8}", _MIXED.sub(" ", title).lower())
    return "-".join([word for word in words if len(word) <= _LONGEST_WORD][:_NAME_WORDS])


def _key(values: Values, name: str) -> str:
    """Where the file keeps a value, or would."""
    nested = f"metadata.{name}"
    if name in values:
        return name
    is_nested = name == "type" and any(key.startswith("metadata.") for key in values)
    return nested if nested in values or is_nested else name


def _get(values: Values, name: str) -> front_matter.Value | None:
    return values.get(name) or values.get(f"metadata.{name}")


def _time(values: Values, name: str) -> int | None:
    text = word(_get(values, name))
    return parse_time(text) if text else None
