"""Finds the few texts worth comparing with a text, without trying every pair."""

from __future__ import annotations

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Set
from itertools import chain

_THOROUGH = 1_500
"""Up to this many texts, every term counts. Beyond it, only a text's rarest ones."""
_PROBED, _MOST_VISITS = 10, 400
_FIRST_HOLDERS = 30
"""A common term adds little, except in a pile of copies, whose first ones it leads to."""
_LEAST_COSINE = 0.1


class Neighbours:
    """An inverted index of texts by number."""

    def __init__(self) -> None:
        self._holders: defaultdict[str, list[int]] = defaultdict(list)
        self._terms: dict[int, Collection[str]] = {}

    def add(self, number: int, terms: Collection[str]) -> None:
        self._terms[number] = terms
        holders = self._holders
        for term in terms:
            holders[term].append(number)

    def remove(self, numbers: Set[int]) -> None:
        for term in {term for number in numbers for term in self._terms.pop(number)}:
            self._holders[term] = [n for n in self._holders[term] if n not in numbers]

    def weigh(self, term: str) -> float:
        """1 for a term that only the two texts compared can have, down to 0 for one that all do."""
        others = max(len(self._holders.get(term, ())) - 1, 1)
        return 1 - math.log(others) / math.log(len(self._terms) + 3)

    def nearest(self, terms: Collection[str], count: int, own: int = -1) -> list[int]:
        """The most alike first, then the earliest. `own` is the text's number, if it is in the index."""
        if len(self._terms) > _THOROUGH:
            return self._probe(terms, count, own)
        shared: defaultdict[int, float] = defaultdict(float)
        total = 0.0
        for term in terms:
            weight = self.weigh(term) ** 2
            total += weight
            for number in self._holders.get(term, ())[:_FIRST_HOLDERS]:
                shared[number] += weight
        shared.pop(own, None)
        scale = total * math.sqrt(len(terms)) / max(len(terms), 1)
        cosines = (
            (weight / (scale * math.sqrt(len(self._terms[number]))), -number)
            for number, weight in shared.items()
        )
        return [-n for cosine, n in heapq.nlargest(count, cosines) if cosine >= _LEAST_COSINE]

    def _probe(self, terms: Collection[str], count: int, own: int) -> list[int]:
        alone = own in self._terms
        lists = sorted(filter(None, map(self._holders.get, terms)), key=len)
        probed, visits = [], 0
        for holders in lists:
            if len(holders) > alone:
                probed.append(holders[:_MOST_VISITS])
                visits += len(holders)
                if len(probed) == _PROBED or (visits > _MOST_VISITS and len(probed) > 2):
                    break
        hits = Counter(chain.from_iterable(probed))
        del hits[own]
        best = heapq.nlargest(2 * count, [(n, -number) for number, n in hits.items() if n > 1])
        wanted = set(terms)
        found = ((-negative, self._terms[-negative]) for _, negative in best)
        return [
            number
            for number, other in found
            if 3 * len(wanted.intersection(other)) >= min(len(wanted), len(other))
        ][:count]
