"""What the learned model sees of one text. Training and reviewing share this code."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

from loresift.review.lexicon import FILLER, Concept, Sense, concepts, sense, tokens

LONGEST = 6_000
"""Characters read of a text. The rest of a longer one changes nothing."""

_START = Sense("^", "^")
_SENTENCE_ENDS = frozenset(".。!?;\n")
_MOST_TOKENS = 160
_SAMPLED = 40
_CLAUSE_END = re.compile(r"[\n。；！？]|[.;!?]\s")
_MOST_CLAUSES = 8
_COUNTED = ("<identifier>", "<number>", "Name", "\n", ",")


class Parse:
    """A text's tokens with their senses, and the Chinese words among them."""

    def __init__(self, text: str) -> None:
        self.text = text[:LONGEST]
        self.tokens = tokens(self.text)
        self.senses = list(map(sense, self.tokens))
        self.words: list[tuple[int, int, Concept]] = []
        """Where each word of several characters starts, its length, and its concept."""
        if not text.isascii():
            self.words = list(_chinese_words(self.tokens))

    def terms(self) -> set[str]:
        found = {term for item in self.senses for term in item.terms}
        found.update(concept.name for _, _, concept in self.words if concept.role != FILLER)
        return found

    def words_in_order(self) -> Iterator[tuple[str, tuple[str, ...], str]]:
        """The role, terms and spelling of each word, with Chinese ones put together."""
        words = {start: (length, concept) for start, length, concept in self.words}
        free = 0
        for position, (token, item) in enumerate(zip(self.tokens, self.senses, strict=True)):
            if position in words:
                length, concept = words[position]
                free = position + length
                yield concept.role, (concept.name,), "".join(self.tokens[position:free])
            elif position >= free:
                yield item.role, item.terms, token

    def is_familiar(self, vocabulary: Container[str]) -> bool:
        """False for a language that the model has not learnt."""
        words = [item.word for item in self.senses[:_SAMPLED] if item.word.isalpha()]
        return len(words) < 5 or 3 * sum(map(vocabulary.__contains__, words)) >= len(words)


def clauses(text: str) -> list[str]:
    found = [clause.strip() for clause in _CLAUSE_END.split(text)]
    return [clause for clause in found if clause][:_MOST_CLAUSES] or [text]


def _chinese_words(signs: Sequence[str]) -> Iterator[tuple[int, int, Concept]]:
    known, free = concepts(), 0
    for start, pair in enumerate(map("".join, pairwise(signs))):
        if start >= free and not pair.isascii():
            length = 3 if "".join(signs[start : start + 3]) in known else 2
            if concept := known.get("".join(signs[start : start + length])):
                free = start + length
                yield start, length, concept


def features(parse: Parse, *, form: bool = True) -> set[str]:
    """Words and their pairs; the same for their roles, which carry over to unseen words; form."""
    senses = [_START, *parse.senses[:_MOST_TOKENS]]
    words = ["^" if item.word == "\n" else item.word for item in senses]
    roles = [item.role for item in senses]
    found = {*words, *map(" ".join, pairwise(words))}
    found.update(f"={term}" for item in senses for term in item.terms)
    for start, length, concept in parse.words:
        if start + length <= _MOST_TOKENS:
            found.add(f"={concept.name}")
            roles[start + 1 : start + 1 + length] = [concept.role] + [""] * (length - 1)
    roles = ["^" if role == "\n" else role for role in roles if role]
    found.update(f"r:{role}" for role in set(roles))
    found.update(map("+".join, pairwise(roles)))
    if form:
        found.update(f"n:{role}:{min(roles.count(role), 3)}" for role in _COUNTED)
        found.update(_form(parse))
    return found


def _form(parse: Parse) -> Iterator[str]:
    signs = parse.tokens
    last = [_START, _START, *parse.senses[-2:]][-2:]
    size = len(signs) if not parse.words else len(signs) * 2 // 3
    yield from (f"over:{limit}" for limit in (4, 8, 14, 22, 32, 48, 80, 130) if size > limit)
    yield f"last:{last[1].word}"
    yield f"last-role:{last[1].role}"
    yield f"last-two:{last[0].word} {last[1].word}"
    if not _SENTENCE_ENDS.intersection(signs[-1:]):
        yield "unfinished"
    if signs.count("(") != signs.count(")") or signs.count("`") % 2 or signs.count('"') % 2:
        yield "unbalanced"
    if signs.count("{") != signs.count("}") or signs.count("[") != signs.count("]"):
        yield "unbalanced"
