"""Stored text can hold escape sequences and bidi controls. A terminal must show them as text."""

import os
import re
from collections.abc import Iterable

from msgspec.structs import replace

from loresift.entry import Entry
lazy from loresift.review import mask, masked
lazy from loresift.review.masking import MASK, may_hold_secret
lazy from loresift.review.secrets import find_secrets
lazy from loresift.storage.scrub import is_named_after

UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060\u2066-\u2069\ufeff"
    "\ud800-\udfff\U000e0000-\U000e007f]"
)


def visible(text: str) -> str:
    """The text with each control character spelt out. Line feeds and tabs stay."""
    return text if text.isprintable() else UNSAFE.sub(_spell, text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return text if text.isprintable() else " ".join(visible(text).split())


def _spell(match: re.Match[str]) -> str:
    code = ord(match[0])
    return f"\\x{code:02x}" if code < 0x100 else f"<U+{code:04X}>"


def shown(text: str) -> str:
    """A memory's text for a screen: `visible`, and with the values of credentials masked."""
    return visible(mask(text))


def shown_line(text: str) -> str:
    return one_line(shown(text[:2000]))


def shown_label(entry: Entry) -> str:
    """What to call an entry. Only its body may give away that its title holds a credential."""
    return shown_line(masked(replace(entry, body=entry.body[:2000])).label)


def masked_path(entry: Entry) -> str:
    """A file is named after its title, in a spelling that no pattern for credentials finds."""
    if is_named_after(entry, credentials(entry.title, entry.body[:2000])):
        return os.path.join(os.path.dirname(entry.path), MASK)
    return entry.path


def credentials(title: str, body: str) -> set[str]:
    """Their values, for `covered`: a layout may part a value from the title that gives it away."""
    if not may_hold_secret(text := f"{title}\n{body}"):
        return set()
    return {text[secret.start : secret.end] for secret in find_secrets(text)}


def credentials_in(entries: Iterable[Entry]) -> set[str]:
    return {value for entry in entries for value in credentials(entry.title, entry.body)}


def covered(text: str, values: Iterable[str]) -> str:
    for value in sorted(values, key=len, reverse=True):
        text = text.replace(value, MASK)
    return text
