"""The words in the index that a word which isn't there may stand for."""

lazy from rapidfuzz.distance import OSA
lazy from rapidfuzz.process import extract

from loresift.search.analysis import stem
from loresift.search.corpus import Corpus, term
from loresift.search.postings import STEMS

_SHORTEST = 4
_TWO_SLIPS_FROM = 7
_MOST = 5


def corrections(corpus: Corpus, word: str) -> list[str]:
    """The nearest words within one slip, or two if it is long. Numbers are never corrected."""
    if len(word) < _SHORTEST or word.isdigit():
        return []
    near = _nearest(corpus, word, corpus.vocabulary, corpus.vocabulary)
    return [other for other in near if word.isalpha() or _digits(other) == _digits(word)]


def corrected_starts(corpus: Corpus, start: str) -> list[str]:
    """The words whose beginning is a slip away."""
    if len(start) <= _SHORTEST or not start.isalpha():
        return []
    words = corpus.starting(start[0], 5_000)
    return _nearest(corpus, start, [word[: len(start)] for word in words], words)


def containing(corpus: Corpus, word: str) -> list[str]:
    """The words that have it inside."""
    if len(word) < _SHORTEST:
        return []
    return sorted((other for other in corpus.vocabulary if word in other), key=len)[:_MOST]


def halves(corpus: Corpus, word: str) -> list[tuple[str, str]]:
    """The ways in which it is two stems with the space left out."""
    splits = ((stem(word[:at]), stem(word[at:])) for at in range(2, len(word) - 1))
    return [two for two in splits if all(corpus.frequency(term(STEMS, half)) for half in two)]


def _digits(word: str) -> list[str]:
    return list(filter(str.isdigit, word))


def _nearest(corpus: Corpus, word: str, spellings: list[str], words: list[str]) -> list[str]:
    slips = 2 if len(word) >= _TWO_SLIPS_FROM else 1
    near = extract(word, spellings, scorer=OSA.distance, score_cutoff=slips, limit=4 * _MOST)
    live = [(d, words[at]) for _, d, at in near if corpus.frequency(term(STEMS, stem(words[at])))]
    return [other for distance, other in live if distance == live[0][0]][:_MOST]
