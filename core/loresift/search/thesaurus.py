"""Other ways to say a thing, from the word lists in `vocabulary/`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from loresift.search import analysis

type Terms = tuple[str, ...]

_LONGEST_EXPRESSION = 3


def alternatives(terms: Sequence[str]) -> Iterator[tuple[range, Sequence[Terms]]]:
    """For each known expression among the terms: where it is, and what may stand for it."""
    table = _table()
    for start in range(len(terms)):
        for end in range(start + 1, min(start + _LONGEST_EXPRESSION, len(terms)) + 1):
            expression = tuple(terms[start:end])
            if groups := table.get(expression):
                others = [other for group in groups for other in group if other != expression]
                yield range(start, end), others


@cache
def _table() -> Mapping[Terms, list[list[Terms]]]:
    table = defaultdict(list)
    for path in sorted(Path(__file__).with_name("vocabulary").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                alike, _, kinds = line.partition(" > ")
                asked = _expressions(alike)
                found = _expressions(kinds) if kinds else asked
                for expression in asked:
                    table[expression].append(found)
    return table


def _expressions(listed: str) -> list[Terms]:
    return [
        tuple(map(analysis.stem, text.split()) if text.isascii() else analysis.pairs(text))
        for text in listed.split(", ")
    ]
