"""One pass of every check over a project's stores. It remembers its work for the next."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from loresift.entry import ACTIVE, Entry, Key
from loresift.reason import why
from loresift.review.clusters import Clusters
from loresift.review.dead_refs import Checkout
from loresift.review.finding import HARMFUL, Finding
from loresift.review.model import Model
from loresift.review.ranking import worst_of_each
from loresift.review.reading import Reading, find_secret, read
from loresift.review.restated import Instructions
from loresift.review.stamps import stamp_of
from loresift.review.verdicts import Verdicts, claim_hash
from loresift.storage.folder import Progress
from loresift.stores.store import Store

_STRIDE = 200


class _StoreSurvey:
    def __init__(self, store: Store, model: Model) -> None:
        self._store, self._model = store, model
        self._readings: dict[str, Reading] = {}
        self._claims: dict[str, str] = {}
        self._instructions: tuple[object, Instructions] | None = None
        self._checkout = Checkout(store.source.root) if store.source.root else None

    def read(self, tick: Callable[[], None]) -> list[Reading]:
        entries, known = self._store.entries, self._readings
        for id in known.keys() - entries.keys():
            del known[id]
        for id, entry in entries.items():
            if id not in known or known[id].entry is not entry:
                known[id] = self._read(entry)
                self._claims.pop(id, None)
                tick()
        return list(known.values())

    def findings(self, active: Sequence[Reading], verdicts: Verdicts) -> Iterator[Finding]:
        """Those that take more than the entry, but no other entry."""
        source = self._store.source
        stamp = stamp_of(source.instruction_files())
        if not self._instructions or self._instructions[0] != stamp:
            self._instructions = stamp, Instructions(source, self._model)
        yield from self._instructions[1].findings(active)
        if self._checkout:
            yield from self._checkout.findings(active)
        for reading in active if verdicts.any_rejected else ():
            entry = reading.entry
            claim = self._claims.get(entry.id) or self._claims.setdefault(
                entry.id, claim_hash(entry)
            )
            if verdict := verdicts.rejection(claim):
                here = verdicts.own.get(claim) == verdict
                evidence = (
                    why("review.returned", at=verdict.at)
                    if here
                    else why("review.returned-elsewhere", at=verdict.at)
                )
                yield Finding(entry, "returned", here, evidence, score=1.0 if here else 0.9)

    def _read(self, entry: Entry) -> Reading:
        if entry.status != ACTIVE:  # it has been dealt with, but a secret is still on disk
            return Reading(entry, find_secret(entry))
        working = entry.kind in self._store.source.traits.working_kinds
        return read(entry, self._model, working=working)


class Survey:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._stores: dict[Store, _StoreSurvey] = {}
        self._audiences: dict[tuple[str, str], Clusters] = {}

    def run(self, verdicts: Mapping[Store, Verdicts], progress: Progress | None) -> list[Finding]:
        """One finding for each entry that has any, less those that the user has kept."""
        tick = _Ticker(2 * sum(len(store.entries) for store in verdicts), progress)
        self._stores = {s: self._stores.get(s) or _StoreSurvey(s, self._model) for s in verdicts}
        audiences: dict[tuple[str, str], dict[Key, Reading]] = {}
        found: list[Finding] = []
        for store, survey in self._stores.items():
            readings = survey.read(tick)
            active = [reading for reading in readings if reading.entry.status == ACTIVE]
            found += (reading.finding for reading in readings if reading.finding)
            found += survey.findings(active, verdicts[store])
            audience = str(store.source.root or store.source.project), store.source.audience
            audiences.setdefault(audience, {}).update((r.entry.key, r) for r in active)
        self._audiences = {a: self._audiences.get(a) or Clusters(self._model) for a in audiences}
        for audience, clusters in self._audiences.items():
            found += clusters.findings(audiences[audience], tick)
        by_key = {store.key: of_store for store, of_store in verdicts.items()}
        return worst_of_each(
            finding
            for finding in found
            if not by_key[finding.entry.store].keeps(finding.entry, own=finding.reason in HARMFUL)
        )


class _Ticker:
    def __init__(self, total: int, progress: Progress | None) -> None:
        self._done, self._total, self._progress = 0, total, progress

    def __call__(self) -> None:
        self._done += 1
        if self._progress and self._done % _STRIDE == 0:
            self._progress(self._done, self._total)
