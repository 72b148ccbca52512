"""Erasing secret values from text, however a file format has escaped them."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

from loresift.change import REDACTED
from loresift.entry import Entry
from loresift.storage import files

_ELLIPSIS = re.compile(r"(…|\\+u2026)")
_SHORTEST_HEAD = 6
_TELLING_HEAD = 16
"""A shorter head of a long value may be only the prefix that all keys of its kind share."""


def spellings(secrets: Iterable[str]) -> list[str]:
    """Each value, also on one line, bare and inside one or two JSON strings. Longest first."""
    forms = {secret for secret in secrets if secret}
    forms |= {form.replace("\n", "\r\n") for form in forms}
    forms |= {" ".join(form.split()) or form for form in forms}
    for _ in range(2):
        forms |= {
            json.dumps(form, ensure_ascii=only_ascii)[1:-1]
            for form in forms
            for only_ascii in (True, False)
        }
    return sorted(forms, key=len, reverse=True)


def scrub(text: str, secrets: Iterable[str]) -> str:
    for form in spellings(secrets):
        text = _without_heads(text.replace(form, REDACTED), form)
    return text


def _without_heads(text: str, value: str) -> str:
    """A copy that was cut to fit a budget can end in the middle of the value."""
    if (head := _head(value)) not in text:
        return text
    pieces = _ELLIPSIS.split(text)
    for index in range(0, len(pieces) - 1, 2):
        before, found, rest = pieces[index].rpartition(head)
        if found and value.startswith(found + rest):
            pieces[index] = before + REDACTED
    return "".join(pieces)


def _head(value: str) -> str:
    return value[: min(max(len(value) // 2, _SHORTEST_HEAD), _TELLING_HEAD)]


def is_named_after(entry: Entry, secrets: Iterable[str]) -> bool:
    """A file's name is made from its first title, in a spelling that `scrub` can't find."""
    name = _letters(os.path.basename(entry.path))
    return any(
        secret in entry.title
        or (len(head := _head(_letters(secret))) >= _SHORTEST_HEAD and head in name)
        for secret in filter(None, secrets)
    )


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def scrub_bytes(data: bytes, secrets: Iterable[str]) -> bytes:
    return scrub(data.decode("utf-8", "surrogateescape"), secrets).encode(
        "utf-8", "surrogateescape"
    )


def scrub_private_files(folder: Path, secrets: Iterable[str]) -> None:
    """For our own folders, where every file is text."""
    secrets = tuple(secrets)
    for parent, _, names in os.walk(folder):
        for name in names:
            path = Path(parent, name)
            data = files.read_bytes(path, files.MAX_STORE_BYTES)
            if data and (clean := scrub_bytes(data, secrets)) != data:
                files.write_private(path, clean)
