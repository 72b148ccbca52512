"""Finds the few texts worth comparing with a text, without trying every pair."""

import heapq
import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Set
from itertools import chain, filterfalse

_THOROUGH = 600
"""Up to this many texts, every term counts. Beyond it, only a text's rarest ones."""
_FIRST_HOLDERS = 30
"""A common term adds little, except in a pile of copies, whose first ones it leads to."""
_LEAST_COSINE = 0.1
_PROBED, _MOST_VISITS = 9, 300
_LEAST_PROBED_SHARE, _LEAST_RARE_SHARE = 0.3, 0.3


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
            self._holders[term] = list(filterfalse(numbers.__contains__, self._holders[term]))

    def weigh(self, term: str) -> float:
        """1 for a term that only two texts have, down to 0 for one that all do."""
        others = len(self._holders.get(term, ())) - 1
        return 1 - math.log(others, len(self._terms) + 3) if others > 1 else 1.0

    def nearest(self, terms: Collection[str], count: int, own: int = -1) -> list[int]:
        """The most alike first, then the earliest. `own` is the text's number, if it has one."""
        search = self._probe if len(self._terms) > _THOROUGH else self._scan
        return [number for _, number in heapq.nsmallest(count, search(terms, own))]

    def _scan(self, terms: Collection[str], own: int) -> Iterator[tuple[float, int]]:
        shared: defaultdict[int, float] = defaultdict(float)
        total = 0.0
        for term in sorted(terms):
            weight = self.weigh(term) ** 2
            total += weight
            for number in self._holders.get(term, ())[:_FIRST_HOLDERS]:
                shared[number] += weight
        shared.pop(own, None)
        for number, weight in shared.items():
            cosine = weight / total * math.sqrt(len(terms) / len(self._terms[number]))
            if cosine >= _LEAST_COSINE:
                yield -cosine, number

    def _probe(self, terms: Collection[str], own: int) -> Iterator[tuple[float, int]]:
        lists = sorted(filter(None, map(self._holders.get, terms)), key=len)
        start = bisect_right(lists, int(own in self._terms), key=len)
        probed: list[list[int]] = []
        visits = 0
        for holders in lists[start : start + _PROBED]:
            visits += len(holders)
            if visits > _MOST_VISITS and len(probed) >= 4:
                break
            probed.append(holders[:_MOST_VISITS])
        hits = Counter(chain.from_iterable(probed))
        del hits[own]
        least = max(2, _LEAST_PROBED_SHARE * len(probed))
        if max(hits.values(), default=0) < least:
            return
        common = len(lists[(start + len(lists)) // 2])
        rare = {term for term in terms if len(self._holders.get(term, ())) <= common}
        for number, found in hits.most_common(_PROBED):
            share = len(rare.intersection(self._terms[number])) / len(rare)
            if found >= least and share >= _LEAST_RARE_SHARE:
                yield -share, number
