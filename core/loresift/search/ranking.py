"""Running a plan on each shard, with scores that compare across them."""

from collections.abc import Sequence
from typing import Any

from tantivy import Occur, Query

from loresift.search.corpus import Corpus, Part, Probe, rarity
from loresift.search.plan import Concept, Condition, Plan
from loresift.search.postings import NUMBER, SCHEMA, STANDING, STEMS, TITLE, WORDS, precedence
from loresift.search.results import Hit

# A term's worth is split: for being there at all, by BM25 in the text, and more in the title.
_PRESENCE = 0.5
_TEXT = 0.5
_TITLE = 0.35
_DECIMALS = 4


def matches(corpus: Corpus, plan: Plan, limit: int | None) -> tuple[list[Hit], int, int]:
    """Hits among which are the best `limit`, how many entries match, and how many are ruled out."""
    hits: list[Hit] = []
    total = ruled_out = 0
    conditions = list(map(_condition, plan.conditions))
    for part in corpus.parts:
        if (query := _query(part, plan)) is None:
            continue
        if conditions:
            ruled_out += part.count(query)
            query = Query.boolean_query([(Occur.Must, query), *conditions])
        searcher = part.shard.searcher
        most = part.size if limit is None else min(limit, part.size)
        result: Any = searcher.search(part.live(query), max(most, 1), weight_by_field=STANDING)
        total += result.count
        ruled_out -= result.count if conditions else 0
        if found := result.hits:
            scores, addresses = zip(*found, strict=True)
            numbers: Any = searcher.fast_field_values(NUMBER, list(addresses))
            entries: Any = part.entries
            hits += map(Hit, map(entries.__getitem__, numbers), scores, strict=True)
    return hits, total, ruled_out


def best(hits: list[Hit], limit: int | None) -> list[Hit]:
    hits.sort(key=lambda hit: hit.score, reverse=True)
    if limit is not None and 0 < limit < len(hits):
        least = hits[limit - 1].score - 10**-_DECIMALS
        hits = [hit for hit in hits if hit.score >= least]
    rounded = [Hit(hit.entry, round(hit.score, _DECIMALS)) for hit in hits]
    return sorted(rounded, key=lambda hit: (-hit.score, precedence(hit.entry)))[:limit]


def _condition(condition: Condition) -> tuple[Occur, Query]:
    query = Query.const_score_query(_sum([probe.query() for probe in condition.probes]), 0)
    return Occur.MustNot if condition.negated else Occur.Must, query


def _query(part: Part, plan: Plan) -> Query | None:
    """None if nothing in this part can match."""
    selecting = [_concept(part, concept) for concept in plan.concepts if concept.selects]
    present = [query for query in selecting if query is not None]
    if not present or (plan.every and len(present) < len(selecting)):
        return None
    clauses = [(Occur.Must, query) for query in (present if plan.every else [_sum(present)])]
    adding = (_concept(part, concept) for concept in plan.concepts if not concept.selects)
    return Query.boolean_query(clauses + [(Occur.Should, q) for q in adding if q is not None])


def _concept(part: Part, concept: Concept) -> Query | None:
    forms = [
        _sum(found)
        for probe, worth in concept.forms.items()
        if (found := _form(part, probe, worth))
    ]
    return Query.disjunction_max_query(forms) if len(forms) > 1 else next(iter(forms), None)


def _form(part: Part, probe: Probe, worth: float) -> list[Query]:
    searcher, size = part.shard.searcher, len(part.entries)
    if probe.prefix:
        return [Query.const_score_query(probe.query(), worth)]
    frequency = part.most(probe)
    if not frequency:
        return []
    query = probe.query()
    if not probe.is_term or probe.field not in (STEMS, WORDS):
        return [Query.const_score_query(query, worth)]
    # Dividing by the shard's own rarity leaves the corpus's, which is in `worth`.
    shares = [
        Query.const_score_query(query, worth * _PRESENCE),
        Query.boost_query(query, worth * _TEXT / rarity(frequency, size)),
    ]
    if in_titles := searcher.doc_freq(TITLE, probe.terms[0]):
        titled = Query.term_query(SCHEMA, TITLE, probe.terms[0], "freq")
        shares.append(Query.boost_query(titled, worth * _TITLE / rarity(in_titles, size)))
    return shares


def _sum(queries: Sequence[Query]) -> Query:
    if len(queries) == 1:
        return queries[0]
    return Query.boolean_query([(Occur.Should, query) for query in queries])
