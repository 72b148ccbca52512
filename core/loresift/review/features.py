"""What the learned model sees of one text. Training and reviewing share this code."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import chain, compress, count, pairwise
from operator import add, attrgetter

from loresift.review.lexicon import FILLER, Concept, Sense, concepts, sense, tokens, word_starts

LONGEST = 6_000
"""Characters read of a text. The rest of a longer one changes nothing."""

_TERMS = attrgetter("terms")
_START = Sense("^", "^")
_SENTENCE_ENDS = frozenset(".。!?;\n")
_NEVER_LAST = frozenset(
    [
        "the",
        "a",
        "an",
        "and",
        "or",
        "but",
        "of",
        "if",
        "when",
        "because",
        "whose",
        *",:(把被在和与且但而当",
    ]
)
_OPENS_A_CLAUSE = re.compile(
    r"(?i)(?:and|but|or|so|which|because|if|when|unless|then|the reason)\b"
    r"|如果|当|因为|以及|然后|而且|但是|之所以"
)
_MOST_TOKENS = 160
_FILE_LIST = re.compile(
    r"(?i)\W{0,3}(?:files?|refs?|references?|see|paths?|(?:相关)?文件|参见)\W{1,5}"
    r"(?:(?=\S*[./]\w)[\w./-]++[`,，、 ]*+)++"
)
"""Where a format has no refs, they end up on a last line, which says nothing about the text."""
_SAMPLED = 40
_CLAUSE_END = re.compile(r"[\n。；！？]|[.;!?]\s")
_MOST_CLAUSES = 8
_COUNTED = ("<identifier>", "<number>", "Name", "\n", ",")


class Parse:
    """A text's tokens with their senses, and the Chinese words among them."""

    def __init__(self, text: str) -> None:
        self.text = text[:LONGEST]
        prose, _, last_line = self.text.rpartition("\n")
        if prose and _FILE_LIST.fullmatch(last_line):
            self.text = prose.rstrip()
        self.tokens = tokens(self.text)
        self.senses = list(map(sense, self.tokens))
        self.words: list[tuple[int, int, Concept]] = []
        """Where each word of several characters starts, its length, and its concept."""
        if not text.isascii():
            self.words = list(_chinese_words(self.tokens))

    def terms(self) -> tuple[str, ...]:
        """Each once."""
        of_words = [concept.name for _, _, concept in self.words if concept.role != FILLER]
        return tuple(dict.fromkeys(chain(*map(_TERMS, self.senses), of_words)))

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
    """From the left, the longest word of the lexicon each time."""
    known, free = concepts(), 0
    pairs = list(map(add, signs, signs[1:], strict=False))
    for start in compress(count(), map(word_starts().__contains__, pairs)):
        triple = "".join(signs[start : start + 3])
        word = triple if triple in known else pairs[start]
        if start >= free and word in known:
            free = start + len(word)
            yield start, len(word), known[word]


def features(parse: Parse, *, form: bool = True) -> set[str]:
    """Words and their pairs; the same for their roles, which carry over to unseen words; form."""
    senses = [_START, *parse.senses[:_MOST_TOKENS]]
    words = ["^" if item.word == "\n" else item.word for item in senses]
    roles = [item.role for item in senses]
    found = {*words, *map(" ".join, pairwise(words))}
    found.update(map("=".__add__, chain.from_iterable(map(_TERMS, senses))))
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
        yield from _signs_of_a_cut(parse, last[1])
    sample = parse.senses[:_MOST_TOKENS]
    prose = sum(item.word.isalpha() for item in sample) / (len(sample) or 1)
    yield from (f"prose<{limit}" for limit in (0.3, 0.45, 0.6, 0.7) if prose < limit)
    if any(signs.count(a) != signs.count(b) for a, b in ("()", "[]", "{}")) or signs.count("`") % 2:
        yield "unbalanced"


def _signs_of_a_cut(parse: Parse, last: Sense) -> Iterator[str]:
    yield "unfinished"
    if last.word in _NEVER_LAST:
        yield "dangling"
    if last.word.isalpha() and not last.terms:
        yield "ends-idly"
    line = parse.text.rpartition("\n")[2]
    if _OPENS_A_CLAUSE.match(line):
        yield "subordinate"
