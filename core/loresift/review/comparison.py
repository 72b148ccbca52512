"""How two texts compare, as the numbers that the learned model takes."""

import math
from collections.abc import Callable, Iterable, Set

from rapidfuzz.distance import Indel

from loresift.review.profiles import Profile, is_value, swaps

type Weigh = Callable[[str], float]
"""How telling a term is: the rarer, the nearer to 1."""

_CHARACTER = 0.6
"""What a lone Chinese character weighs against a word."""


def compare(earlier: Profile, later: Profile, weigh: Weigh) -> list[float]:
    weights = {
        term: weigh(term) * (1 if term.isascii() or term[0] == "~" else _CHARACTER)
        for term in earlier.units.keys() | later.units.keys()
    }

    def total(terms: Iterable[str]) -> float:
        return math.fsum(map(weights.__getitem__, terms))

    def overlap(one: Set[str], other: Set[str]) -> float:
        return total(one & other) / math.sqrt((total(one) + 0.5) * (total(other) + 0.5))

    def both_have_their_own(of_earlier: Set[str], of_later: Set[str]) -> bool:
        return bool(of_earlier - later.terms and of_later - earlier.terms)

    shared = earlier.units.keys() & later.units.keys()
    swapped = [old for old, _ in swaps(earlier, later)]
    across = earlier.is_chinese != later.is_chinese
    portable = [set(filter(str.isascii, text.units)) for text in (earlier, later)]
    row: list[float] = [
        overlap(earlier.units.keys(), later.units.keys()),
        overlap(*portable) * across,
        overlap(earlier.concepts, later.concepts),
        overlap(earlier.opening, later.opening),
        _level(total(shared)),
        _level(math.fsum(weights[term] ** 4 for term in shared)),
        _level(len(earlier.pairs & later.pairs)),
        Indel.normalized_similarity(earlier.letters, later.letters),
        across,
        earlier.is_chinese and later.is_chinese,
        _level(total(earlier.numbers & later.numbers)),
        _level(total(earlier.identifiers & later.identifiers)),
        _level(total(earlier.names & later.names & shared)),
        both_have_their_own(earlier.numbers, later.numbers),
        both_have_their_own(earlier.identifiers, later.identifiers),
        both_have_their_own(earlier.names, later.names),
        any(map(is_value, swapped)),
        not all(map(is_value, swapped)),
        any(term in earlier.opening and not is_value(term) for term in swapped),
        bool(earlier.negations) != bool(later.negations),
        earlier.order[:1] == later.order[:1],
        earlier.order[:2] == later.order[:2],
    ]
    for text, other in ((earlier, later), (later, earlier)):
        size = total(text.units)
        said = math.fsum(weights[t] * other.credit(t, word) for t, word in text.units.items())
        displaced = (text.displaced - other.displaced) & shared
        row += [
            said / (size + 0.5),
            _level(size),
            _level(max(size - said, 0)),
            total(text.opening & other.terms) / (total(text.opening) + 0.2),
            len(text.pairs & other.pairs) / (len(text.pairs) + 1),
            min(len(text.numbers - other.terms), 2),
            min(len(text.identifiers - other.terms), 2),
            min(len(text.names - other.terms), 2),
            min(len((text.negated - other.negated) & shared), 2),
            min(text.changes, 2),
            min(total(displaced), 2),
            bool(displaced & (other.names | other.identifiers | other.numbers)),
            *(math.log(chance + 0.01) for chance in text.chances[:3]),
        ]
    return row


def _level(amount: float) -> float:
    """Capped, as the model has seen few long notes and must not extrapolate to them."""
    return math.log1p(min(amount, 40))
