"""Several shards as one body of entries, with one set of statistics."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct
from tantivy import FieldType, Occur, Query

from loresift.entry import Entry
from loresift.search.postings import NUMBER, SCHEMA, UPDATED, WORDS
from loresift.search.shard import Shard

_MOST_REMEMBERED = 5_000
_LEAST_LIVE_SHARE = 0.75


class Probe(Struct, frozen=True):
    """A term, the start of one, or several terms in a row, to look for in a field."""

    field: str
    terms: tuple[str, ...]
    """An empty one among several stands for any term."""
    slop: int = 0
    """How far from their places the terms may be."""
    prefix: bool = False

    @property
    def is_term(self) -> bool:
        return len(self.terms) == 1 and not self.prefix

    def query(self) -> Query:
        if self.prefix:
            escaped = "".join(f"\\x{{{ord(character):x}}}" for character in self.terms[0])
            return Query.regex_query(SCHEMA, self.field, escaped + ".*")
        if self.is_term:
            return Query.term_query(SCHEMA, self.field, self.terms[0], "freq")
        placed: Any = [(at, text) for at, text in enumerate(self.terms) if text]
        return Query.phrase_query(SCHEMA, self.field, placed, self.slop)


class Period(Struct, frozen=True):
    """The entries last changed before a moment, or else from then on."""

    moment: float
    before: bool

    def holds(self, entry: Entry) -> bool:
        return (entry.updated < self.moment) == self.before

    def query(self) -> Query:
        since, until = (-math.inf, self.moment) if self.before else (self.moment, math.inf)
        return Query.range_query(SCHEMA, UPDATED, FieldType.Float, since, until, True, False)


def term(field: str, text: str) -> Probe:
    return Probe(field, (text,))


def rarity(frequency: int, size: int) -> float:
    """BM25's inverse document frequency, as the engine works it out."""
    return math.log(1 + (max(size - frequency, 0) + 0.5) / (frequency + 0.5))


class Part:
    """A shard, and the entry that each of its documents stands for: None if that has changed."""

    def __init__(self, shard: Shard, entries: Sequence[Entry | None]) -> None:
        self.shard, self.entries = shard, entries
        dead = [number for number, entry in enumerate(entries) if entry is None]
        self.size = len(entries) - len(dead)
        self._dead = Query.term_set_query(SCHEMA, NUMBER, dead) if dead else None

    @classmethod
    def taking(cls, shard: Shard, loose: dict[int, Entry]) -> Part | None:
        """Takes the shard's entries out of `loose`, unless too few are left to keep it."""
        part = cls(shard, list(map(loose.get, shard.prints)))
        if part.size < _LEAST_LIVE_SHARE * len(shard.prints):
            return None
        for mark in shard.prints:
            loose.pop(mark, None)
        return part

    def live(self, query: Query) -> Query:
        if self._dead is None:
            return query
        return Query.boolean_query([(Occur.Must, query), (Occur.MustNot, self._dead)])

    def count(self, query: Query) -> int:
        result: Any = self.shard.searcher.search(self.live(query), 1)
        return int(result.count)

    def most(self, probe: Probe) -> int:
        """How many documents have its rarest term, with those whose entry has changed."""
        count = self.shard.searcher.doc_freq
        return min([count(probe.field, text) for text in probe.terms if text], default=0)

    def frequency(self, probe: Probe) -> int:
        """Zero exactly if no entry has it. A large count may include some that have changed."""
        most = 1 if probe.prefix else self.most(probe)
        if not most or (probe.is_term and most > 10 * (len(self.entries) - self.size)):
            return most
        return self.count(probe.query())


class Corpus:
    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        self.size = sum(part.size for part in parts)
        self._frequencies: dict[Probe, int] = {}

    def frequency(self, probe: Probe) -> int:
        """How many entries have it."""
        found = self._frequencies.get(probe)
        if found is None:
            if len(self._frequencies) > _MOST_REMEMBERED:
                self._frequencies = {}
            found = self._frequencies[probe] = sum(part.frequency(probe) for part in self.parts)
        return found

    def rarity(self, frequency: int) -> float:
        return rarity(frequency, self.size)

    def starting(self, prefix: str, limit: int, field: str = WORDS) -> list[str]:
        """The commonest terms that start so."""
        counts: Counter[str] = Counter()
        for part in self.parts:
            for word, count in part.shard.searcher.terms_with_prefix(field, prefix, limit=limit):
                counts[word] += count
        return [word for word, _ in counts.most_common(limit)]

    @cached_property
    def vocabulary(self) -> list[str]:
        return list(dict.fromkeys(word for part in self.parts for word in part.shard.vocabulary))
