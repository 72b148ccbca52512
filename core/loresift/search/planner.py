"""From the words of a query to a plan, in the light of what the index holds."""

from __future__ import annotations

from loresift.search import analysis, spelling
from loresift.search.analysis import stem
from loresift.search.corpus import Corpus, Probe, term
from loresift.search.english import FUNCTION_WORDS
from loresift.search.plan import Concept, Plan
from loresift.search.postings import STEMS, WORDS
from loresift.search.syntax import Parsed, Token

_MOST_RUNS = 64
_MOST_COMPLETIONS = 12
_ID = 30.0


def phrase(token: Token) -> Probe:
    """The token as it stands, or any form of it if it is one unquoted word."""
    words = analysis.words(token.text)
    if len(words) == 1 and not token.quoted and not analysis.is_unspaced(words[0]):
        return term(STEMS, stem(words[0]))
    return Probe(WORDS, tuple(words))


def plan(corpus: Corpus, parsed: Parsed, *, every: bool) -> Plan:
    concepts = []
    runs = [run for token in parsed.words for run in analysis.runs(token.text)][:_MOST_RUNS]
    content = [run for run in runs if run.lower() not in FUNCTION_WORDS] or runs
    for run in runs if every else content:
        if analysis.is_unspaced(run):
            probes = [term(STEMS if len(p) > 1 else WORDS, p) for p in analysis.pairs(run)]
            concepts += [Concept({p: corpus.rarity(corpus.frequency(p))}) for p in probes]
            continue
        word = "".join(analysis.parts(run))
        others = corpus.starting(word, _MOST_COMPLETIONS)
        if not others and not every:
            others = spelling.corrections(corpus, word)
        forms = {term(STEMS, stem(other)): 0.6 for other in others} | {term(STEMS, stem(word)): 1}
        worth = corpus.rarity(sum(map(corpus.frequency, forms)))
        concepts.append(Concept({probe: share * worth for probe, share in forms.items()}))
    return Plan(
        concepts,
        every,
        [phrase(token) for token in parsed.words if token.quoted],
        [phrase(token) for token in parsed.excluded],
    )
