"""The plugin's deterministic choice of atoms for a query, to the last digit."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from loresift.entry import Entry
from loresift.sources.atoms.atom import age_in_days, tokens_in
from loresift.sources.javascript import round_half_up

STRONG_SCORE, STRONG_COVERAGE = 3.5, 0.34
_RULES_SHARE = 0.4
_TEMPERATURE = 1.4
_MOST_EXPERTS, _LEAST_GATE = 3, 0.12
# More than one UTF-16 unit, which a single letter outside the basic plane is too.
_TOKEN = re.compile(r"\w{2,}|(?=\w)[\U00010000-\U0010ffff]")

type Confidence = Literal["strong", "weak", "empty"]


class Expert(Struct, frozen=True):
    """How strongly one kind answers the query."""

    kind: str
    logit: float
    gate: float
    activated: bool


def tokenize(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def cost(entry: Entry) -> int:
    return tokens_in(entry.body) + 2


def rule_slots(limit: int) -> int:
    return max(1, min(limit, math.floor(_RULES_SHARE * limit) + 1))


def rule_tokens(budget: int) -> int:
    return max(1, math.floor(_RULES_SHARE * budget))


class Basket:
    """The atoms chosen so far. One that doesn't fit is skipped, and the walk goes on."""

    def __init__(self, budget: int, limit: int) -> None:
        self.budget, self.limit = budget, limit
        self.chosen: dict[str, Entry] = {}
        self.reserved: set[str] = set()
        """The rules that took the room kept for them."""
        self.used = 0

    def reserve(self, rules: Iterable[Entry], tokens: int) -> None:
        for rule in rules:
            if len(self.reserved) >= rule_slots(self.limit):
                break
            if self.used + cost(rule) <= tokens and self._take(rule):
                self.reserved.add(rule.id)

    def fill(self, atoms: Iterable[Entry]) -> None:
        for atom in atoms:
            if len(self.chosen) >= self.limit:
                break
            if atom.id not in self.chosen:
                self._take(atom)

    def _take(self, atom: Entry) -> bool:
        fits = len(self.chosen) < self.limit and self.used + cost(atom) <= self.budget
        if fits:
            self.chosen[atom.id] = atom
            self.used += cost(atom)
        return fits


class Gate:
    """Scores live atoms, which are given in store order, against one query."""

    def __init__(self, atoms: Sequence[Entry], query: str, now: int) -> None:
        self._query = words = frozenset(tokenize(query))
        self.shared = {
            atom.id: words and words & _vocabulary(atom.body, atom.tags, atom.refs)
            for atom in atoms
        }
        holders = Counter(word for shared in self.shared.values() for word in shared)
        rare = {word for word, count in holders.items() if count <= 2}
        self.scores = {atom.id: _score(atom, self.shared[atom.id], rare, now) for atom in atoms}
        self._atoms = atoms
        self.ranked = sorted(atoms, key=lambda atom: -self.scores[atom.id])
        self.experts = self._weigh_kinds()

    def reserve(self, budget: int, limit: int) -> Basket:
        """The first pass: standing rules, whatever the query says."""
        basket = Basket(budget, limit)
        basket.reserve((atom for atom in self.ranked if atom.pinned), rule_tokens(budget))
        return basket

    def choose(self, budget: int, limit: int) -> Basket:
        basket = self.reserve(budget, limit)
        gates = {expert.kind: expert.gate for expert in self.experts if expert.activated}
        candidates = (atom for atom in self.ranked if atom.kind in gates)
        basket.fill(sorted(candidates, key=lambda atom: -gates[atom.kind]))
        return basket

    def follow(self, picks: Iterable[Entry], budget: int, limit: int) -> Basket:
        """After a router has answered, rules come in store order and have no token share."""
        basket = Basket(budget, limit)
        basket.reserve((atom for atom in self._atoms if atom.pinned), budget)
        basket.fill(picks)
        return basket

    def is_unmatched_rule(self, basket: Basket, id: str) -> bool:
        return id in basket.reserved and not self.shared[id]

    def verdict(self, basket: Basket) -> tuple[Confidence, float]:
        """The gate's confidence, and the share of the query's words that its choice covers."""
        relevant = [id for id in basket.chosen if not self.is_unmatched_rule(basket, id)]
        covered = {word for id in relevant for word in self.shared[id]}
        coverage = _round(len(covered) / len(self._query)) if self._query else 0
        if not relevant:
            return "empty", coverage
        best = max(self.scores[id] for id in relevant)
        strong = best >= STRONG_SCORE and coverage >= STRONG_COVERAGE
        return "strong" if strong else "weak", coverage

    def _weigh_kinds(self) -> list[Expert]:
        scores: dict[str, list[float]] = {}
        for atom in self.ranked:
            scores.setdefault(atom.kind, []).append(self.scores[atom.id])
        logits = {kind: top[0] + 0.25 * sum(top[1:2]) for kind, top in sorted(scores.items())}
        positive = [logit for logit in logits.values() if logit > 0]
        scale = max(sum(positive) / len(positive), 1) if positive else 1
        scaled = {kind: logit / scale / _TEMPERATURE for kind, logit in logits.items()}
        peak = max(scaled.values(), default=0)
        odds = {kind: math.exp(value - peak) for kind, value in scaled.items()}
        gates = {kind: _round(value / sum(odds.values())) for kind, value in odds.items()}
        order = sorted(logits, key=lambda kind: -_round(logits[kind]))
        active = [kind for kind in order if gates[kind] >= _LEAST_GATE][:_MOST_EXPERTS]
        return [Expert(kind, _round(logits[kind]), gates[kind], kind in active) for kind in order]


@lru_cache(maxsize=1 << 14)
def _vocabulary(text: str, tags: tuple[str, ...], files: tuple[str, ...]) -> frozenset[str]:
    return frozenset(tokenize(" ".join((text, *tags, *files))))


def _score(atom: Entry, shared: frozenset[str], rare: set[str], now: int) -> float:
    extra, age = atom.extra, age_in_days(atom, now)
    # Added in the plugin's order, as rounding errors decide ties.
    score: float = 6 * min(len(shared), 5) + 10 * min(len(shared & rare), 3) if shared else 0
    score += math.log1p(extra["seen"] - 1) * 2
    score += 3 * max(extra["weight"] - 2, 0)
    score += 4 * (extra["confidence"] - 0.5)
    score += 0 if age is None else 1 / (1 + age / 21) * 4
    return _round(score if shared else score * 0.35)


def _round(number: float) -> float:
    return round_half_up(number * 1000) / 1000
