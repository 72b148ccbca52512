"""The one search, over any stores."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from loresift.entry import Entry
from loresift.env import Env
from loresift.reason import Refusal, why
from loresift.search import analysis, planner, ranking, scan
from loresift.search.corpus import Corpus
from loresift.search.filters import Filters, Test, wants_documents
from loresift.search.highlights import Highlights
from loresift.search.indexer import Indexer
from loresift.search.results import Hit, Results, Stats
from loresift.search.syntax import LONGEST_QUERY, Parsed, Token, parse
from loresift.search.visits import Visits
from loresift.storage.folder import Progress
from loresift.stores.store import Store


class Finder:
    """Answers from the stores' latest snapshots. Any thread may call it."""

    def __init__(
        self,
        env: Env,
        stores: Callable[[], Sequence[Store]],
        documents: Callable[[], Sequence[Store]],
        flags: Mapping[str, Callable[[Entry], bool]],
    ) -> None:
        """`documents` are searched for `is:doc`, and each of `flags` is one more value of `is:`."""
        self._env, self._stores, self._documents, self._flags = env, stores, documents, flags
        self._memory_index, self._document_index = Indexer(), Indexer()
        self._visits = Visits()
        self._last_query_ms: float | None = None

    def search(self, query: str, limit: int | None, wait: bool = True) -> Results:
        """The best matches first. Without `wait`, it scans rather than wait for the index."""
        return self._timed(query, None if limit is None else max(limit, 0), wait, every=False)

    def narrow(self, query: str) -> Results:
        """The entries that match every word, with no guess at a misspelling or a synonym."""
        return self._timed(query, None, True, every=True)

    def warm(self, progress: Progress | None = None) -> None:
        """Build the index, or catch it up. `progress` may raise to give up."""
        self._memory_index.catch_up(self._stores(), progress)

    def complete(self, text: str) -> list[str]:
        """Whole queries that finish the filter at the end of `text`."""
        if len(text) > LONGEST_QUERY:
            return []
        return self._scope(parse(text))[2].complete(text)

    def note_visit(self) -> None:
        """From the next visit on, `is:new` means since now."""
        for store in self._stores():
            self._visits.note(store, self._env.clock())

    def stats(self) -> Stats:
        corpus = self._memory_index.corpus
        size = sum(part.shard.bytes for part in corpus.parts)
        return Stats(corpus.size, size, self._last_query_ms)

    def _scope(self, parsed: Parsed) -> tuple[Sequence[Store], Indexer, Filters]:
        documents = wants_documents(parsed.filters)
        stores = self._documents() if documents else self._stores()
        filters = Filters(stores, self._flags, self._visits, self._env.clock(), documents=documents)
        return stores, self._document_index if documents else self._memory_index, filters

    def _timed(self, query: str, limit: int | None, wait: bool, *, every: bool) -> Results:
        started = time.perf_counter()
        results = self._answer(query, limit, wait, every)
        self._last_query_ms = (time.perf_counter() - started) * 1000
        return results

    def _answer(self, query: str, limit: int | None, wait: bool, every: bool) -> Results:
        if len(query) > LONGEST_QUERY:
            return Results(problems=(why("search.too-long", limit=LONGEST_QUERY),))
        parsed = parse(query)
        stores, indexer, filters = self._scope(parsed)
        tests, problems = [], []
        for token in parsed.filters:
            try:
                tests.append(filters.test(token))
            except Refusal as refusal:
                if wait or not filters.is_incomplete(token):
                    problems.append(refusal.reason)
        if problems:
            return Results(problems=tuple(problems))

        indexed = Parsed(_with_words(parsed.words), _with_words(parsed.excluded), ())
        if not indexed.words and (parsed.words or not indexed.excluded):
            return _scanned(stores, parsed, tests, limit)
        corpus = indexer.catch_up(stores) if wait else indexer.ready(stores)
        if corpus is None:
            return replace(_scanned(stores, parsed, tests, limit), provisional=True)
        signs = [t for t in parsed.words if t not in indexed.words and (every or t.quoted)]
        signs += [token for token in parsed.excluded if token not in indexed.excluded]
        tests += [partial(_obeys, token) for token in signs]
        if indexed.words:
            return _ranked(corpus, indexed, tests, limit, every)
        kept = {id(hit.entry) for hit in _ranked(corpus, indexed, [], None, every).hits}
        return _scanned(stores, Parsed((), (), ()), [lambda e: id(e) in kept, *tests], limit)


def _with_words(tokens: Sequence[Token]) -> tuple[Token, ...]:
    """Without those that are only signs, such as `->`, which the index doesn't hold."""
    return tuple(token for token in tokens if any(analysis.runs(token.text)))


def _obeys(token: Token, entry: Entry) -> bool:
    return scan.holds(entry, token) != token.negated


def _ranked(
    corpus: Corpus, parsed: Parsed, tests: Sequence[Test], limit: int | None, every: bool
) -> Results:
    plan = (planner.strict if every else planner.ranked)(corpus, parsed)
    hits, total, hidden = ranking.matches(corpus, plan, None if tests else limit)
    if tests:
        for test in tests:
            hits = [hit for hit in hits if test(hit.entry)]
        total, hidden = len(hits), hidden + total - len(hits)
    return Results(
        ranking.best(hits, limit), total, hidden, ranked=True, highlights=plan.highlights()
    )


def _scanned(
    stores: Sequence[Store], parsed: Parsed, tests: Sequence[Test], limit: int | None
) -> Results:
    needles = scan.needles(parsed)
    found = scan.containing([entry for store in stores for entry in store.ranked()], needles)
    entries = found
    for test in (*tests, *(partial(_obeys, token) for token in parsed.excluded)):
        entries = list(filter(test, entries))
    hits = (
        scan.titles_first(entries, needles) if needles else [Hit(e, 0.0) for e in entries[:limit]]
    )
    return Results(
        hits[:limit],
        len(entries),
        len(found) - len(entries),
        ranked=bool(needles),
        highlights=Highlights(literals=tuple(needles)),
    )
