"""One query over some stores, answered from the index or by reading every entry."""

from collections.abc import Iterable, Sequence
from functools import partial

from loresift.entry import Entry
from loresift.search import analysis, planner, ranking
from loresift.search.corpus import Corpus
from loresift.search.english import FUNCTION_WORDS
from loresift.search.filters import Sieve, Test
from loresift.search.highlights import Highlights
from loresift.search.results import Hit, Results
from loresift.search.scanner import Scanner, holds
from loresift.search.syntax import Parsed, Token
from loresift.stores.store import Store


class Request:
    def __init__(
        self,
        scanner: Scanner,
        stores: Sequence[Store],
        parsed: Parsed,
        sieves: Sequence[Sieve],
        limit: int | None,
        every: bool,
    ) -> None:
        """With `every`, an entry must match each word."""
        self._holding = partial(scanner.holding, stores)
        self._parsed, self._sieves = parsed, sieves
        self._limit, self._every = limit, every
        self._indexed = Parsed(_with_words(parsed.words), _with_words(parsed.excluded), ())

    @property
    def needs_index(self) -> bool:
        """Filters don't, nor do signs such as `->`, which the index doesn't hold."""
        return bool(self._indexed.words if self._parsed.words else self._indexed.excluded)

    def scan(self) -> Results:
        """The entries that hold each word as it is typed, those with it in the title first."""
        needles = [token.typed.lower() for token in self._parsed.words]
        needles = [word for word in needles if word not in FUNCTION_WORDS] or needles
        return self._listed(self._holding(needles), _literally(self._parsed.excluded), needles)

    def look_up(self, corpus: Corpus) -> Results:
        parsed, indexed = self._parsed, self._indexed
        signs = [t for t in parsed.words if t not in indexed.words and (self._every or t.quoted)]
        tests = _literally([*signs, *(t for t in parsed.excluded if t not in indexed.excluded)])
        if not indexed.words:
            hits, _, _ = ranking.matches(corpus, planner.any_of(indexed.excluded), None)
            unwanted = {hit.entry.key for hit in hits}
            return self._listed(self._holding(()), [*tests, lambda e: e.key not in unwanted], ())

        plan = (planner.strict if self._every else planner.ranked)(corpus, indexed)
        plan.conditions += [sieve.condition for sieve in self._sieves if sieve.condition]
        tests += [sieve.test for sieve in self._sieves if not sieve.condition]
        hits, total, hidden = ranking.matches(corpus, plan, None if tests else self._limit)
        for test in tests:
            hits = [hit for hit in hits if test(hit.entry)]
            total, hidden = len(hits), hidden + total - len(hits)
        best = ranking.best(hits, self._limit)
        return Results(best, total, hidden, ranked=True, highlights=plan.highlights())

    def _listed(
        self, found: Sequence[Entry], tests: Sequence[Test], needles: Sequence[str]
    ) -> Results:
        entries = found
        for test in (*(sieve.test for sieve in self._sieves), *tests):
            entries = list(filter(test, entries))
        scores = [float(len(needles))] * len(entries)
        for needle in needles:
            pairs = zip(scores, entries, strict=True)
            scores = [score + (needle in entry.title.lower()) for score, entry in pairs]
        order = sorted(range(len(entries)), key=scores.__getitem__, reverse=True)
        return Results(
            [Hit(entries[at], scores[at]) for at in order[: self._limit]],
            len(entries),
            len(found) - len(entries),
            ranked=bool(needles),
            highlights=Highlights(literals=tuple(map(analysis.normalize, needles))),
        )


def _with_words(tokens: Iterable[Token]) -> tuple[Token, ...]:
    return tuple(token for token in tokens if any(analysis.runs(token.text)))


def _literally(tokens: Iterable[Token]) -> list[Test]:
    return [partial(_obeys, token) for token in tokens]


def _obeys(token: Token, entry: Entry) -> bool:
    return holds(entry, token.typed.lower()) != token.negated
