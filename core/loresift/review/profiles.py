"""What a text says, in the form that comparing two texts needs."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from loresift.review.features import Parse, features
from loresift.review.lexicon import CHANGE, DAY, FILLER, NEGATION, sense
from loresift.review.model import TextModel

_PREFIX = 5
_COMPARED = 600
_NEGATED = 3
"""How many terms a negation reaches."""
_CLAUSE_ENDS = frozenset(",.;:!?。\n")
_OPERATORS = frozenset("<>≤≥")
_REMOVALS = frozenset({"~remove", "~added", "~stop", "~disable", "~cancel"})
_LABEL = re.compile(r"\*\*[^*\n]{1,24}(?:[:：]\*\*|\*\*[:：])|^(?:Why|How to apply):", re.M)
"""Many notes have the same labels, which say nothing of their own."""


class Profile:
    def __init__(self, text: str, model: TextModel) -> None:
        parse = Parse(_LABEL.sub("", text))
        self._parse, self._model = parse, model
        self.terms = set(parse.terms())
        self.units: dict[str, str] = {}
        """What it says, term by term, each with its spelling."""
        self.negated: set[str] = set()
        self.displaced: set[str] = set()
        """The terms of each clause that tells of a change or a removal."""
        self.days: set[str] = set()
        self.negations = self.changes = 0
        self.order = self._read(parse)
        self.opening = set(self.order[: max(3, len(self.order) // 4)])
        self.pairs = set(pairwise(self.order))
        self.slots = dict(_slots(self.order))
        self.signs = set(parse.tokens)
        self.prefixes = {t.lower()[:_PREFIX] for t in parse.tokens if len(t) >= _PREFIX}
        self.numbers = {term for term in self.units if term[0].isdigit()} | self.days
        self.identifiers = {term for term in self.units if term[0] == "`"}
        self.concepts = {term for term in self.units if term[0] == "~"}
        chinese = sum(not token.isascii() and token.isalpha() for token in parse.tokens)
        self.is_chinese = 4 * chinese > len(parse.tokens)

    @cached_property
    def chances(self) -> list[float]:
        """What the text model makes of it."""
        return self._model.chances(features(self._parse))

    @cached_property
    def letters(self) -> str:
        return "".join(item.word for item in self._parse.senses if item.terms)[:_COMPARED]

    @cached_property
    def names(self) -> set[str]:
        """Proper names: capitalised within a sentence, or Latin within Chinese."""
        return {
            term
            for before, item in pairwise(self._parse.senses)
            if (item.role in ("Name", "ABBR") and before.word not in _CLAUSE_ENDS)
            or (self.is_chinese and item.word.isascii() and item.word.isalpha())
            for term in item.terms
        }

    def credit(self, term: str, spelling: str) -> float:
        """How far this text says what another's term says."""
        if term in self.terms:
            return 1.0
        if spelling.isascii():
            return 0.6 * (spelling.isalpha() and spelling.lower()[:_PREFIX] in self.prefixes)
        said = sum(sign in self.signs and bool(sense(sign).terms) for sign in spelling)
        return 0.8 * said / len(spelling)

    def unsaid_by(self, other: Profile) -> set[str]:
        return {term for term, spelling in self.units.items() if not other.credit(term, spelling)}

    def adds_no_fact_to(self, other: Profile) -> bool:
        """It has no number, identifier or negation of its own, and swaps no word for another."""
        return (
            (self.numbers | self.identifiers) <= other.terms
            and (self.negated - other.negated).isdisjoint(other.units)
            and bool(self.negations) <= bool(other.negations)
            and not swaps(other, self)
        )

    def _read(self, parse: Parse) -> list[str]:
        order: list[str] = []
        clause_start = reach = 0
        tells_of_change = False
        for role, terms, spelling in (*parse.words_in_order(), (".", (), ".")):
            if role == NEGATION:
                self.negations += 1
                reach = _NEGATED
            elif spelling in _CLAUSE_ENDS:
                self.displaced.update(order[clause_start:] if tells_of_change else ())
                clause_start, reach, tells_of_change = len(order), 0, False
            elif terms and role != FILLER:
                order += terms
                self.units.update(dict.fromkeys(terms, spelling))
                self.negated.update(terms if reach else ())
                self.days.update(terms if role == DAY else ())
                self.changes += role == CHANGE
                tells_of_change |= role == CHANGE or terms[0] in _REMOVALS
                reach = max(reach - 1, 0)
        return order


def swaps(earlier: Profile, later: Profile) -> list[tuple[str, str]]:
    """Terms that fill the same slot, and that only one of the texts has."""
    found = (
        (old, new)
        for slot, old in earlier.slots.items()
        if (new := later.slots.get(slot))
        and (old in earlier.numbers) == (new in later.numbers)
        and not later.credit(old, earlier.units[old])
        and not earlier.credit(new, later.units[new])
    )
    return list(dict.fromkeys(found))


def differ_in_fact(earlier: Profile, later: Profile) -> bool:
    """Another port, a negation, one word for another, two words exchanged: no duplicates."""
    swapped = swaps(earlier, later)
    if any(old in earlier.numbers for old, _ in swapped):
        return True
    if max(len(earlier.unsaid_by(later)), len(later.unsaid_by(earlier))) > 2:
        return False
    if (
        earlier.negations != later.negations
        or earlier.signs & _OPERATORS != later.signs & _OPERATORS
    ):
        return earlier.negated != later.negated or earlier.order == later.order
    if len(earlier.order) != len(later.order):
        return bool(swapped) and len(later.pairs - earlier.pairs) <= 3
    moved = [pair for pair in zip(earlier.order, later.order, strict=True) if pair[0] != pair[1]]
    return 0 < len(moved) <= 2


def is_value(term: str) -> bool:
    return term[0] == "`" or term[0].isdigit()


def _slots(order: Sequence[str]) -> Iterator[tuple[tuple[str, str], str]]:
    """A word's slot is both its neighbours. For a number or an identifier, one is enough."""
    for left, term, right in zip(["^", *order], order, [*order[1:], "$"], strict=False):
        yield (left, right), term
        if is_value(term):
            yield (left, ""), term
            yield ("", right), term
