"""Checks on an entry that is not stored yet."""

import heapq
from collections.abc import Iterator

from loresift.entry import ACTIVE, Draft, Entry
from loresift.reason import Reason, why
from loresift.review.features import Parse
from loresift.review.finding import HARMFUL, text_of
from loresift.review.likeness import COMPARED, chances
from loresift.review.masking import masked
from loresift.review.model import Model
from loresift.review.neighbours import Neighbours
from loresift.review.profiles import Profile
from loresift.review.reading import read
from loresift.review.verdicts import Verdicts, claim_hash
from loresift.stores.store import Store

_RESEMBLES = 0.4
_REPEATS = 0.95
_SHORTLIST = 200
_PROBES = 12


def resembling(store: Store, draft: Draft, model: Model) -> list[Entry]:
    """The entries that it seems to repeat or to replace, the likeliest first."""
    draft = store.source.adapt(draft)
    scored = [(same + replaces, entry) for entry, same, replaces in _compared(store, draft, model)]
    found = [entry for score, entry in sorted(scored, key=lambda s: -s[0]) if score >= _RESEMBLES]
    twin = store.duplicates.twin(draft, store.entries.values())
    return [twin, *(entry for entry in found if entry is not twin)] if twin else found


def objection(
    store: Store, draft: Draft, verdicts: Verdicts, model: Model, supersedes: str
) -> Reason | None:
    draft = store.source.adapt(draft)
    entry = Entry(draft.title, draft.body, draft.tags, draft.refs, draft.kind, origin=draft.origin)
    finding = read(entry, model, working=draft.kind in store.source.traits.working_kinds).finding
    harmful = finding is not None and finding.reason in HARMFUL
    if not verdicts.keeps(draft, own=harmful):
        if finding and (harmful or finding.sure):
            return why("review.refused", reason=finding.reason, evidence=finding.evidence)
        if verdict := verdicts.rejection(claim_hash(draft)):
            return why(
                "review.refused", reason="returned", evidence=why("review.returned", at=verdict.at)
            )
    twin = store.duplicates.twin(draft, store.entries.values(), supersedes) or next(
        (
            other
            for other, same, _ in _compared(store, draft, model)
            if same >= _REPEATS
            and other.id != supersedes
            and Profile(text_of(draft), model.text).adds_no_fact_to(
                Profile(text_of(other), model.text)
            )
        ),
        None,
    )
    return why("entry.duplicate", id=twin.id, label=masked(twin).label) if twin else None


def _compared(store: Store, draft: Draft, model: Model) -> Iterator[tuple[Entry, float, float]]:
    ours = Profile(text_of(draft), model.text)
    entries = _shortlist(store, ours)
    index = Neighbours()
    for number, entry in enumerate(entries):
        index.add(number, Parse(text_of(entry)).terms())
    for number in index.nearest(ours.terms, COMPARED):
        entry = entries[number]
        yield entry, *chances(Profile(text_of(entry), model.text), ours, index.weigh, model)


def _shortlist(store: Store, draft: Profile) -> list[Entry]:
    """In a large store, those that spell out most of the draft's longest words."""
    entries = [entry for entry in store.entries.values() if entry.status == ACTIVE]
    if len(entries) <= _SHORTLIST:
        return entries
    words = heapq.nlargest(_PROBES, dict.fromkeys(draft.units.values()), key=len)
    return heapq.nlargest(
        _SHORTLIST // 4, entries, key=lambda entry: sum(map(entry.body.__contains__, words))
    )
