"""The one search, over any stores."""

import time
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from loresift.entry import Entry
from loresift.env import Env
from loresift.reason import Refusal, why
from loresift.search.filters import Filters, wants_documents
from loresift.search.indexer import Indexer
from loresift.search.request import Request
from loresift.search.results import Results, Stats
from loresift.search.scanner import Scanner
from loresift.search.syntax import LONGEST_QUERY, Parsed, parse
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
        self._scanner, self._visits = Scanner(), Visits()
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
        sieves, problems = [], []
        for token in parsed.filters:
            try:
                sieves.append(filters.sieve(token))
            except Refusal as refusal:
                if wait or not filters.is_incomplete(token):
                    problems.append(refusal.reason)
        if problems:
            return Results(problems=tuple(problems))
        request = Request(self._scanner, stores, parsed, sieves, limit, every)
        if not request.needs_index:
            return request.scan()
        if corpus := indexer.catch_up(stores) if wait else indexer.ready(stores):
            return request.look_up(corpus)
        return replace(request.scan(), provisional=True)
