"""Searching without the index: while it is being built, and for signs that it doesn't hold."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from loresift.entry import Entry
from loresift.search import analysis
from loresift.search.english import FUNCTION_WORDS
from loresift.search.results import Hit
from loresift.search.syntax import Parsed, Token


def needle(token: Token) -> str:
    return token.text.lower()


def needles(parsed: Parsed) -> list[str]:
    every = list(map(needle, parsed.words))
    return [word for word in every if word not in FUNCTION_WORDS] or every


def haystack(entry: Entry) -> str:
    return "\n".join((entry.title, entry.body, entry.id, *entry.tags, *entry.refs)).lower()


def holds(entry: Entry, token: Token) -> bool:
    return needle(token) in analysis.normalize(haystack(entry))


def containing(entries: list[Entry], wanted: Sequence[str]) -> list[Entry]:
    for word in sorted(wanted, key=len, reverse=True):
        entries = [entry for entry in entries if word in haystack(entry)]
    return entries


def titles_first(entries: Iterable[Entry], wanted: Sequence[str]) -> list[Hit]:
    hits = [Hit(e, 1.0 + sum(map(e.title.lower().__contains__, wanted))) for e in entries]
    return sorted(hits, key=lambda hit: -hit.score)
