"""The forms in which the index may hold a word, each with the share of its worth that it earns."""

from collections.abc import Iterable

from loresift.search import analysis, spelling
from loresift.search.analysis import stem
from loresift.search.corpus import Corpus, Probe, term
from loresift.search.english import FUNCTION_WORDS
from loresift.search.postings import STEMS, WORDS
from loresift.search.reading import Unit

type Forms = dict[Probe, float]

_MOST_COMPLETIONS = 8
_COMPLETION = 0.9
_LONGER_WORD = 0.5
_RELATIVE = 0.5
_DISTANT_RELATIVE = 0.25
_CORRECTION = 0.8
_INSIDE = 0.5
_APART = 0.5
_ROOT = 4
_LONGEST_MISWRITTEN = 8


def probe(terms: tuple[str, ...]) -> Probe:
    """For stems or pairs in a row. A character on its own is among the words."""
    single = len(terms) == 1 and len(terms[0]) == 1 and analysis.is_unspaced(terms[0])
    return Probe(WORDS if single else STEMS, terms)


def written(corpus: Corpus, unit: Unit) -> Forms:
    """The word itself and, if it is unfinished, its completions."""
    own = probe((unit.term,))
    known = corpus.frequency(own)
    if unit.exact or unit.unspaced or (known and not unit.last):
        return {own: 1}
    if len(unit.text) < 3 and not unit.last:
        return {own: 1}
    return completions(corpus, unit.text, _LONGER_WORD if known else _COMPLETION) | {own: 1}


def completions(corpus: Corpus, start: str, share: float) -> Forms:
    words = corpus.starting(start, _MOST_COMPLETIONS + 1)
    forms = _stems(words[:_MOST_COMPLETIONS], share)
    if len(words) > _MOST_COMPLETIONS:
        forms[Probe(WORDS, (start,), prefix=True)] = share * _LONGER_WORD
    return forms


def relatives(corpus: Corpus, unit: Unit) -> Forms:
    """Words of one root that stemming leaves apart: `config` and `configure`."""
    own = unit.term
    if unit.unspaced or len(own) < _ROOT or not own.isalpha():
        return {}
    forms: Forms = {}
    for other in corpus.starting(own[:_ROOT], 4 * _MOST_COMPLETIONS, STEMS):
        shorter, longer = sorted((own, other), key=len)
        root = shorter[: max(len(shorter) - 1, _ROOT + 1)]
        if longer.startswith(root) and other not in FUNCTION_WORDS:
            forms[term(STEMS, other)] = _RELATIVE if len(root) > _ROOT else _DISTANT_RELATIVE
    return forms


def guesses(corpus: Corpus, unit: Unit) -> Forms:
    """For a word that no entry has."""
    if unit.unspaced:
        return {Probe(WORDS, tuple(unit.text), slop=2): _APART} if len(unit.text) > 1 else {}
    forms = _stems(spelling.containing(corpus, unit.text), _INSIDE)
    forms |= {Probe(STEMS, two, slop=1): _CORRECTION for two in spelling.halves(corpus, unit.text)}
    corrected = misspelt(corpus, unit.text)
    if not corrected and unit.last:
        corrected = _stems(spelling.corrected_starts(corpus, unit.text), _CORRECTION)
    return forms | corrected


def miswritten(corpus: Corpus, run: str) -> Forms:
    """A short unspaced phrase, with any character in place of one that fits no neighbour."""
    if len(run) > _LONGEST_MISWRITTEN:
        return {}
    fits = [False, *(corpus.frequency(term(STEMS, pair)) for pair in analysis.pairs(run)), False]
    return {
        Probe(WORDS, (*run[:at], "", *run[at + 1 :])): _CORRECTION
        for at in range(1, len(run) - 1)
        if not fits[at] and not fits[at + 1]
    }


def misspelt(corpus: Corpus, word: str) -> Forms:
    return _stems(spelling.corrections(corpus, word), _CORRECTION)


def _stems(words: Iterable[str], share: float) -> Forms:
    return {term(STEMS, stem(word)): share for word in words}
