"""What agents have added or changed since the last review.

Hashes of what was reviewed last in the state folder. The texts, wanted only for a diff, lie in
the store's cache, which redacting and purging erase.
"""

from collections.abc import Iterable, Sequence

import msgspec

from loresift.change import Delta, Step
from loresift.entry import ACTIVE, Entry
from loresift.reason import Refusal
from loresift.review.finding import Arrival, text_of
from loresift.review.masking import mask
from loresift.review.verdicts import Verdicts, text_hash
from loresift.storage import cache, files
from loresift.stores.store import Store
from loresift.units import MINUTE


class Inbox:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._hashes = store.state_dir / "reviewed.json"
        self._texts = store.source.cache_dir / "reviewed"
        self._typed: dict[str, set[str]] = {}

    def arrivals(self, verdicts: Verdicts) -> list[Arrival]:
        reviewed, ours, texts = self._reviewed(), self.written_by_hand(), self._earlier_texts()
        arrivals = []
        for entry in self._store.entries.values():
            hash, earlier = text_hash(entry), reviewed.get(cache.slug(entry.id))
            seen = hash == earlier or hash in ours
            if entry.status == ACTIVE and not seen and not verdicts.keeps(entry, own=True):
                arrivals.append(Arrival(entry, earlier is not None, texts.get(earlier or "")))
        return arrivals

    def mark(self, entries: Iterable[Entry]) -> None:
        reviewed, texts = self._reviewed(), self._earlier_texts()
        for entry in entries:
            hash = reviewed[cache.slug(entry.id)] = text_hash(entry)
            if hash not in texts:
                texts[hash] = mask(text_of(entry))
        present = (cache.slug(id) for id in self._store.entries)
        reviewed = {id: reviewed[id] for id in present if id in reviewed}
        try:
            files.write_private(self._hashes, msgspec.json.encode(reviewed))
        except OSError as error:
            raise Refusal("write.failed", path=str(self._hashes), cause=error.strerror) from error
        cache.save(self._texts, {hash: texts[hash] for hash in reviewed.values() if hash in texts})

    def written_by_hand(self) -> set[str]:
        """The hashes of the texts that a person has typed into loresift."""
        journal = self._store.journal
        steps = [s for s in journal.steps() if s.actor.kind == "person" and s.action == "do"]
        for step in steps:
            if step.id not in self._typed and (effect := journal.effect(step.id)):
                self._typed[step.id] = _typed_in(step, effect.deltas)
        return {hash for step in steps for hash in self._typed.get(step.id, ())}

    def _reviewed(self) -> dict[str, str]:
        """Text hashes by hashed id: an id can be a file's name, which is text too."""
        try:
            data = files.read_bytes(self._hashes, files.MAX_STORE_BYTES)
            return msgspec.json.decode(data or b"{}", type=dict[str, str])
        except Refusal, ValueError:
            return {}  # all is shown as new, and the next review writes it afresh

    def _earlier_texts(self) -> dict[str, str]:
        return cache.load(self._texts) or {}


def _typed_in(step: Step, deltas: Sequence[Delta]) -> set[str]:
    """What a step edited or added. An import brings others' texts, with their origin and times."""
    before = {text_hash(delta.before.entry) for delta in deltas if delta.before}
    after = (delta.after.entry for delta in deltas if delta.after)
    return {
        text_hash(entry)
        for entry in after
        if before or (entry.origin != "auto" and abs(entry.created - step.time) < MINUTE)
    } - before
