"""From the words of a query to a plan, in the light of what the index holds."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from loresift.search import analysis, dates, forms, reading, thesaurus
from loresift.search.analysis import stem
from loresift.search.chinese import FUNCTION_CHARACTERS
from loresift.search.corpus import Corpus, Probe, term
from loresift.search.english import LIGHT_WORDS
from loresift.search.forms import Forms
from loresift.search.plan import Concept, Condition, Plan
from loresift.search.postings import DATE, ID, STEMS, SUBJECT, WORDS
from loresift.search.reading import Unit
from loresift.search.syntax import Parsed, Token

# Shares of a word's worth, which is its rarity.
_SYNONYM = 0.45
_SYNONYM_IN_SENTENCE = 0.6
_GUESS_IN_SENTENCE = 0.6
_JOINED = 0.9
_LIGHT = 0.4
_PAIR = 0.6
_FUNCTION_PAIR = 0.3
_CHARACTER = 0.3
_NEIGHBOURS = 0.15
_PHRASE = 0.3
_DATE = 1.3

_ID_WORTH = 50.0
_SUBJECT_WORTH = 2.0
_SHORTEST_ID_START = 4
_SENTENCE = 4
_LIGHT_STEMS = frozenset(map(stem, LIGHT_WORDS))


def ranked(corpus: Corpus, parsed: Parsed) -> Plan:
    """Any word may match, in any form that it may have been meant in."""
    units = reading.units(parsed.words)
    content = [unit for unit in units if not unit.is_filler] or units
    named = [*_ids(corpus, parsed.words), *_identifiers(corpus, units)]
    # A name that is asked for alone doesn't bring in all that shares a part with it.
    alone = units[0].in_identifier and len({unit.run for unit in units}) == 1
    words = _words(corpus, units, content, guess=not (alone and named))
    if alone and (named or not all(word.forms for word in words)):
        words = [Concept(word.forms, selects=False) for word in words]
    concepts = [
        *named,
        *words,
        *_characters(corpus, units),
        *_closeness(corpus, parsed.words, content),
        *_dates(corpus, parsed.words),
        *_subjects(units),
    ]
    return _with_conditions(Plan(concepts), parsed)


def strict(corpus: Corpus, parsed: Parsed) -> Plan:
    """Every word must match: as it is, or as the start of a word if no entry has it so."""
    concepts = []
    for token in parsed.words:
        if ids := list(_ids(corpus, [token])):
            concepts.append(Concept(_weighed(corpus, {_probe(token): 1}).forms | ids[0].forms))
            continue
        for run in dict.fromkeys(analysis.runs(token.text)):
            found = _spellings(run)
            if not analysis.is_unspaced(run) and not any(map(corpus.frequency, found)):
                found |= forms.completions(corpus, "".join(analysis.parts(run)), 1)
            concepts.append(_weighed(corpus, found))
    return _with_conditions(Plan(concepts, every=True), parsed)


def any_of(tokens: Sequence[Token]) -> Plan:
    """The entries that these would exclude."""
    return Plan([Concept({_probe(token): 1 for token in tokens})])


def _with_conditions(plan: Plan, parsed: Parsed) -> Plan:
    plan.conditions += [Condition((_probe(token),)) for token in parsed.words if token.quoted]
    plan.conditions += [Condition((_probe(token),), negated=True) for token in parsed.excluded]
    return plan


def _probe(token: Token) -> Probe:
    """The token as it stands, or in any inflection if it is one unquoted word."""
    words = analysis.words(token.text)
    if len(words) == 1 and not token.quoted:
        return forms.probe((stem(words[0]),))
    return Probe(WORDS, tuple(words))


def _spellings(run: str) -> Forms:
    """All of a run, however its parts are joined."""
    if analysis.is_unspaced(run):
        return {Probe(WORDS, tuple(run)): 1}
    parts = analysis.parts(run)
    return {Probe(STEMS, tuple(map(stem, parts))): 0.8, term(STEMS, stem("".join(parts))): 1}


def _weighed(corpus: Corpus, found: Forms, weight: float = 1, *, selects: bool = True) -> Concept:
    """The forms count as one word, so that a rare variant never outweighs the word itself."""
    counts = {probe: count for probe in found if (count := corpus.frequency(probe))}
    top = max((found[probe] for probe in counts), default=0)
    main = sum(count for probe, count in counts.items() if found[probe] == top)
    return Concept(
        {p: weight * found[p] * corpus.rarity(max(count, main)) for p, count in counts.items()},
        selects,
    )


def _words(
    corpus: Corpus, units: Sequence[Unit], content: Sequence[Unit], *, guess: bool
) -> list[Concept]:
    trust = _GUESS_IN_SENTENCE if len(units) >= _SENTENCE else 1
    concepts = {}
    for unit, others in zip(units, _other_words(units), strict=True):
        if unit not in content:
            continue
        found = forms.written(corpus, unit)
        if guess and not unit.exact:
            if not any(map(corpus.frequency, found)):
                found |= {p: share * trust for p, share in forms.guesses(corpus, unit).items()}
            found = forms.relatives(corpus, unit) | others | found
        concepts[unit.term] = _weighed(corpus, found, _weight(unit))
    return list(concepts.values())


def _other_words(units: Sequence[Unit]) -> list[Forms]:
    """For each unit: its synonyms, and the word that it makes with a neighbour."""
    others: list[Forms] = [{} for _ in units]
    share = _SYNONYM_IN_SENTENCE if len(units) >= _SENTENCE else _SYNONYM
    for places, expressions in thesaurus.alternatives([unit.term for unit in units]):
        for place in places:
            others[place] |= dict.fromkeys(map(forms.probe, expressions), share)
    for place, (one, other) in enumerate(pairwise(units)):
        if not (one.unspaced or other.unspaced or one.is_filler or one.in_identifier):
            joined = term(STEMS, stem(one.text + other.text))
            others[place][joined] = others[place + 1][joined] = _JOINED
    return others


def _weight(unit: Unit) -> float:
    if unit.unspaced:
        return _PAIR if FUNCTION_CHARACTERS.isdisjoint(unit.text) else _FUNCTION_PAIR
    return _LIGHT if unit.term in _LIGHT_STEMS else 1


def _identifiers(corpus: Corpus, units: Sequence[Unit]) -> Iterator[Concept]:
    for run, exact in dict.fromkeys((unit.run, unit.exact) for unit in units if unit.in_identifier):
        found, whole = _spellings(run), "".join(analysis.parts(run))
        if not exact:
            if not any(map(corpus.frequency, found)):
                found = forms.completions(corpus, whole, 1) or forms.misspelt(corpus, whole)
            for _, expressions in thesaurus.alternatives([stem(whole)]):
                found = dict.fromkeys(map(forms.probe, expressions), _SYNONYM) | found
        if (concept := _weighed(corpus, found)).forms:
            yield concept


def _ids(corpus: Corpus, tokens: Sequence[Token]) -> Iterator[Concept]:
    """An id that is also a plain word counts only if it is the whole query."""
    for token in tokens:
        text = analysis.caseless(token.text)
        is_word = bool(corpus.frequency(term(WORDS, text)))
        if corpus.frequency(probe := term(ID, text)):
            if len(tokens) == 1 or not is_word:
                yield Concept({probe: _ID_WORTH})
        elif len(text) >= _SHORTEST_ID_START and not is_word and not text.isalpha():
            starts = [term(ID, id) for id in corpus.starting(text, 5, ID)]
            if live := list(filter(corpus.frequency, starts)):
                yield Concept(dict.fromkeys(live, corpus.rarity(len(live))))


def _characters(corpus: Corpus, units: Sequence[Unit]) -> Iterator[Concept]:
    for run in dict.fromkeys(unit.run for unit in units if unit.unspaced and not unit.exact):
        yield _weighed(corpus, forms.miswritten(corpus, run))
    paired = (unit.text for unit in units if unit.unspaced and len(unit.text) > 1)
    for character in dict.fromkeys("".join(paired)):
        if character not in FUNCTION_CHARACTERS:
            yield _weighed(corpus, {term(WORDS, character): 1}, _CHARACTER, selects=False)


def _closeness(
    corpus: Corpus, tokens: Sequence[Token], content: Sequence[Unit]
) -> Iterator[Concept]:
    """More for words that stand near each other, and more again for the very phrase."""
    rarities = [corpus.rarity(corpus.frequency(forms.probe((u.term,)))) for u in content]
    for (one, other), two in zip(pairwise(content), pairwise(rarities), strict=True):
        if not one.unspaced and not other.unspaced:
            near = Probe(STEMS, (one.term, other.term), slop=3)
            yield Concept({near: _NEIGHBOURS * min(two)}, selects=False)
    words = tuple(word for token in tokens for word in analysis.words(token.text))
    if len(words) > 1 + content[0].unspaced:
        yield Concept({Probe(WORDS, words): _PHRASE * sum(rarities)}, selects=False)


def _dates(corpus: Corpus, tokens: Sequence[Token]) -> Iterator[Concept]:
    for agreeing in dates.named(" ".join(token.text for token in tokens)):
        found = {term(DATE, text): share for text, share in agreeing.items()}
        yield _weighed(corpus, found, _DATE, selects=False)


def _subjects(units: Sequence[Unit]) -> Iterator[Concept]:
    """A question that names someone prefers the entries that open with the name, however common."""
    for unit in units[1:]:
        if unit.run.istitle() and not unit.is_filler and units[0].is_filler:
            yield Concept({term(SUBJECT, unit.term): _SUBJECT_WORTH}, selects=False)
