"""How two texts compare, as the numbers that the learned model takes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from itertools import pairwise

from rapidfuzz.distance import Indel

from loresift.review.features import Parse
from loresift.review.lexicon import CHANGE, FILLER, NEGATION, sense

Weigh = Callable[[str], float]
"""How telling a term is: the rarer in its store, the nearer to 1."""

_PREFIX = 5
_COMPARED = 600
_CHARACTER = 0.6
"""What a lone Chinese character weighs against a word."""
_CLAUSE_ENDS = frozenset(",.;:!?。\n")


class Profile:
    """All that comparing needs of one text."""

    def __init__(self, text: str) -> None:
        parse = Parse(text)
        self.terms = parse.terms()
        self.units: dict[str, str] = {}
        """What it says, term by term, each with its spelling."""
        self.negated: set[str] = set()
        self.negations = self.changes = 0
        order = self._read(parse)
        self.opening = set(order[: max(3, len(order) // 4)])
        self.pairs = set(pairwise(order))
        self.slots = dict(_slots(order))
        self.letters = "".join(item.word for item in parse.senses if item.terms)[:_COMPARED]
        self.signs = set(parse.tokens)
        self.prefixes = {t.lower()[:_PREFIX] for t in parse.tokens if len(t) >= _PREFIX}
        self.numbers = {term for term in self.units if term[0].isdigit()}
        self.identifiers = {term for term in self.units if term[0] == "`"}
        self.names = {t for s in parse.senses if s.role in ("Name", "ABBR") for t in s.terms}
        self.portable = {term for term in self.units if term[0] == "~"}
        chinese = sum(not token.isascii() and token.isalpha() for token in parse.tokens)
        self.is_chinese = 4 * chinese > len(parse.tokens)

    def _read(self, parse: Parse) -> list[str]:
        words = {start: (length, concept) for start, length, concept in parse.words}
        order: list[str] = []
        position = reach = 0
        while position < len(parse.tokens):
            item, length = parse.senses[position], 1
            role, terms = item.role, item.terms
            if position in words:
                length, (name, role) = words[position]
                terms = () if role == FILLER else (name,)
            spelling = "".join(parse.tokens[position : position + length])
            position += length
            self.changes += role == CHANGE
            if role == NEGATION:
                self.negations += 1
                reach = 3
            elif item.word in _CLAUSE_ENDS:
                reach = 0
            elif terms:
                order += terms
                self.units.update(dict.fromkeys(terms, spelling))
                if reach:
                    self.negated.update(terms)
                    reach -= 1
        return order

    def adds_no_fact_to(self, other: Profile) -> bool:
        """It has no number, identifier or negation of its own, and swaps no word for another."""
        return (
            (self.numbers | self.identifiers) <= other.terms
            and (self.negated - other.negated).isdisjoint(other.units)
            and bool(self.negations) <= bool(other.negations)
            and not swaps(other, self)
        )

    def credit(self, term: str, spelling: str) -> float:
        """How far this text says what the other's term says."""
        if term in self.terms:
            return 1.0
        if spelling.isascii():
            return 0.6 * (spelling.isalpha() and spelling.lower()[:_PREFIX] in self.prefixes)
        said = sum(sign in self.signs and bool(sense(sign).terms) for sign in spelling)
        return 0.8 * said / len(spelling)


def compare(earlier: Profile, later: Profile, weigh: Weigh) -> list[float]:
    weights = {
        term: weigh(term) * (1 if term.isascii() or term[0] == "~" else _CHARACTER)
        for term in (*earlier.units, *later.units)
    }

    def total(terms: Iterable[str]) -> float:
        return sum(map(weights.__getitem__, terms))

    def overlap(one: Set[str], other: Set[str]) -> float:
        return total(one & other) / math.sqrt((total(one) + 0.5) * (total(other) + 0.5))

    shared = earlier.units.keys() & later.units.keys()
    swapped = swaps(earlier, later)
    across = earlier.is_chinese != later.is_chinese
    latin = [{term for term in text.units if term.isascii()} for text in (earlier, later)]
    cosine, portable = overlap(earlier.units.keys(), later.units.keys()), overlap(*latin)
    row = [
        cosine,
        portable * across,
        overlap(earlier.portable, later.portable),
        overlap(earlier.opening, later.opening),
        math.log1p(total(shared)),
        math.log1p(sum(weights[term] ** 4 for term in shared)),
        math.log1p(len(earlier.pairs & later.pairs)),
        Indel.normalized_similarity(earlier.letters, later.letters),
        float(across),
        float(earlier.is_chinese and later.is_chinese),
        math.log1p(total(earlier.numbers & later.numbers)),
        math.log1p(total(earlier.identifiers & later.identifiers)),
        float(bool(earlier.numbers - later.numbers and later.numbers - earlier.numbers)),
        float(bool(earlier.identifiers - later.identifiers and later.identifiers - earlier.identifiers)),
        float(any(_is_value(old) for old, _ in swapped)),
        float(any(not _is_value(old) for old, _ in swapped)),
        float(bool(earlier.negations) != bool(later.negations)),
    ]
    for text, other in ((earlier, later), (later, earlier)):
        size = total(text.units)
        said = sum(weights[t] * other.credit(t, spelling) for t, spelling in text.units.items())
        row += [
            said / (size + 0.5),
            math.log1p(size),
            math.log1p(max(size - said, 0)),
            total(text.opening & other.terms) / (total(text.opening) + 0.2),
            len(text.pairs & other.pairs) / (len(text.pairs) + 1),
            min(len(text.numbers - other.terms), 2),
            min(len(text.identifiers - other.terms), 2),
            min(len(text.names - other.terms), 2),
            min(len((text.negated - other.negated) & shared), 2),
            min(text.changes, 2),
        ]
    return row


def swaps(earlier: Profile, later: Profile) -> list[tuple[str, str]]:
    """Terms that fill the same slot, and that only one of the texts has."""
    found = (
        (old, new)
        for slot, old in earlier.slots.items()
        if (new := later.slots.get(slot))
        and old[0].isdigit() == new[0].isdigit()
        and not later.credit(old, earlier.units[old])
        and not earlier.credit(new, later.units[new])
    )
    return list(dict.fromkeys(found))


def differ_in_fact(earlier: Profile, later: Profile) -> bool:
    """Another port, a negation, one word for another: alike, yet no duplicates."""
    if earlier.numbers - later.terms and later.numbers - earlier.terms:
        return any(old[0].isdigit() for old, _ in swaps(earlier, later))
    own = [
        {term for term, spelling in text.units.items() if not other.credit(term, spelling)}
        for text, other in ((earlier, later), (later, earlier))
    ]
    if min(map(len, own)) <= 1 and max(map(len, own)) <= 2:
        if earlier.negations != later.negations and earlier.negated != later.negated:
            return True
        in_order = len(later.pairs - earlier.pairs) <= 4
        return in_order and bool(swaps(earlier, later))
    return False


def _slots(order: Sequence[str]) -> Iterator[tuple[tuple[str, str], str]]:
    """A word's slot is both its neighbours. For a number or an identifier, one is enough."""
    for left, term, right in zip(["^", *order], order, [*order[1:], "$"], strict=False):
        yield (left, right), term
        if _is_value(term):
            yield (left, ""), term
            yield ("", right), term


def _is_value(term: str) -> bool:
    return term[0] == "`" or term[0].isdigit()
