"""The check that a new entry doesn't repeat a stored one, the same in every format."""

import re
import string
import unicodedata
from collections.abc import Iterable

from loresift.entry import SUPERSEDED, Draft, Entry

_NEARLY = 0.8
"""How much of the longer body the shorter one must make up."""
_CORE_SIZES = (24, 8, 3, 1)

_NOT_A_LETTER = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(c for c in range(128) if chr(c) not in string.ascii_letters + string.digits)
_NUMBER = re.compile(r"\d+(?:\.\d+)*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|without|dont)\b|n['’]t\b|[不没别勿无禁非]", re.I)


def essence(text: str) -> str:
    """The text without case, spaces and punctuation; all of it, if it is nothing else."""
    if text.isascii():
        letters = text.encode().translate(None, _ASCII_MARKS).lower().decode()
    else:
        # Without its commonest marks, most text is normal already, which is quick to tell.
        bare = text.replace(" ", "").replace("，", "").replace("。", "").replace("：", "")
        letters = _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", bare).casefold())
    return letters or text.strip()


class DuplicateCheck:
    """Remembers each entry's essence, so that only the first check of a large store is slow."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[Entry, str, str]] = {}

    def twin(self, new: Draft | Entry, entries: Iterable[Entry], ignore: str = "") -> Entry | None:
        """An entry with the same title or body, or whose body nearly is the new one."""
        title, body = essence(new.title), essence(new.body)
        shortest, longest = len(body) * _NEARLY, len(body) / _NEARLY
        for entry, other_title, other in map(self.essences, entries):
            alike = (
                title and title == other_title and _numbers(new.title) == _numbers(entry.title)
            ) or (
                body
                and shortest <= len(other) <= longest
                and (body in other or other in body)
                and _same_claim(new.body, entry.body)
            )
            if alike and entry.id != ignore and entry.status != SUPERSEDED:
                return entry
        return None

    def essences(self, entry: Entry) -> tuple[Entry, str, str]:
        known = self._known.get(entry.id)
        if known is None or known[0] is not entry:
            known = self._known[entry.id] = entry, essence(entry.title), essence(entry.body)
        return known


class TwinIndex:
    """Narrows the check down, so that a large import doesn't compare every pair.

    Whichever of two twins contains the other, the middle of each lies in both.
    """

    def __init__(self, check: DuplicateCheck, entries: Iterable[Entry]) -> None:
        self._check = check
        self._titles: dict[str, list[str]] = {}
        self._cores: dict[int, dict[str, list[str]]] = {}
        for entry in entries:
            self.add(entry)

    def add(self, entry: Entry) -> None:
        _, title, body = self._check.essences(entry)
        if title:
            self._titles.setdefault(title, []).append(entry.id)
        if body:
            size = next(size for size in _CORE_SIZES if 2 * size <= max(len(body), 2))
            start = (len(body) - size) // 2
            cores = self._cores.setdefault(size, {})
            cores.setdefault(body[start : start + size], []).append(entry.id)

    def candidates(self, new: Draft) -> Iterable[str]:
        """Ids, among which is every twin."""
        ids, body = [*self._titles.get(essence(new.title), ())], essence(new.body)
        for size, cores in self._cores.items():
            for start in range(len(body) - size + 1):
                ids += cores.get(body[start : start + size], ())
        return dict.fromkeys(ids)


def _same_claim(one: str, other: str) -> bool:
    """Port 80 is contained in port 8080, and a rule in its own negation."""
    negations = len(_NEGATION.findall(one)), len(_NEGATION.findall(other))
    if negations[0] != negations[1] and essence(one) != essence(other):
        return False
    fewer, more = sorted((_numbers(one), _numbers(other)), key=len)
    return fewer <= more


def _numbers(text: str) -> set[str]:
    return set(_NUMBER.findall(_THOUSANDS.sub("", unicodedata.normalize("NFKC", text))))
