"""The check that a new entry doesn't repeat a stored one, the same in every format."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable

from loresift.entry import SUPERSEDED, Draft, Entry

_NEARLY = 0.8
"""How much of the longer body the shorter one must make up."""

_NOT_A_LETTER = re.compile(r"[\W_]+")
_NUMBER = re.compile(r"\d+")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|without|dont)\b|n['’]t\b|[不没别勿无禁非]", re.I)


def essence(text: str) -> str:
    """The text without case, spaces and punctuation; all of it, if it is nothing else."""
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", text).casefold()) or text.strip()


class DuplicateCheck:
    """Remembers each entry's essence, so that only the first check of a large store is slow."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[Entry, str, str]] = {}

    def twin(self, new: Draft | Entry, entries: Iterable[Entry], ignore: str = "") -> Entry | None:
        """An entry with the same title or body, or whose body nearly is the new one."""
        title, body = essence(new.title), essence(new.body)
        shortest, longest = len(body) * _NEARLY, len(body) / _NEARLY
        known = self._known
        for entry in entries:
            seen = known.get(entry.id)
            if seen is None or seen[0] is not entry:
                seen = known[entry.id] = entry, essence(entry.title), essence(entry.body)
            other = seen[2]
            alike = (title and title == seen[1]) or (
                body
                and shortest <= len(other) <= longest
                and (body in other or other in body)
                and _same_claim(new.body, entry.body)
            )
            if alike and entry.id != ignore and entry.status != SUPERSEDED:
                return entry
        return None


def _same_claim(one: str, other: str) -> bool:
    """Port 80 is contained in port 8080, and a rule in its own negation."""
    if len(_NEGATION.findall(one)) != len(_NEGATION.findall(other)):
        return essence(one) == essence(other)
    fewer, more = sorted(({*_NUMBER.findall(one)}, {*_NUMBER.findall(other)}), key=len)
    return fewer <= more
