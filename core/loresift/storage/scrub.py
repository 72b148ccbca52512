"""Erasing secret values from text, however a file format has escaped them."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path

from loresift.change import REDACTED
from loresift.storage import files


def spellings(secrets: Iterable[str]) -> list[str]:
    """Each value bare and inside one or two JSON strings, longest first."""
    forms = {secret for secret in secrets if secret}
    forms |= {form.replace("\n", "\r\n") for form in forms}
    for _ in range(2):
        forms |= {
            json.dumps(form, ensure_ascii=only_ascii)[1:-1]
            for form in forms
            for only_ascii in (True, False)
        }
    return sorted(forms, key=len, reverse=True)


def scrub(text: str, secrets: Iterable[str]) -> str:
    for form in spellings(secrets):
        text = text.replace(form, REDACTED)
    return text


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
