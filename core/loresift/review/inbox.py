"""What agents have added or changed since the last review.

Hashes of what was reviewed last in the state folder. The texts, wanted only for a diff, lie in
the store's cache, which redacting and purging erase.
"""

from __future__ import annotations

from collections.abc import Iterable

import msgspec

from loresift.entry import ACTIVE, Entry
from loresift.reason import Refusal
from loresift.review.finding import Arrival, text_of
from loresift.review.masking import mask
from loresift.review.verdicts import Verdicts, text_hash
from loresift.storage import cache, files
from loresift.stores.store import Store


class Inbox:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._hashes = store.state_dir / "reviewed.json"
        self._texts = store.source.cache_dir / "reviewed"
        self._steps: dict[str, list[str]] = {}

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
        steps = [
            step.id
            for step in journal.steps()
            if step.actor.kind == "person" and step.action == "do" and step.label != "import"
        ]
        for id in steps:
            if id not in self._steps and (effect := journal.effect(id)):
                after = {text_hash(d.after.entry) for d in effect.deltas if d.after}
                before = {text_hash(d.before.entry) for d in effect.deltas if d.before}
                self._steps[id] = list(after - before)
        return {hash for id in steps for hash in self._steps.get(id, ())}

    def _reviewed(self) -> dict[str, str]:
        """Text hashes by hashed id: an id can be a file's name, which is text too."""
        try:
            data = files.read_bytes(self._hashes, files.MAX_STORE_BYTES)
            return msgspec.json.decode(data or b"{}", type=dict[str, str])
        except (Refusal, ValueError):
            return {}  # all is shown as new, and the next review writes it afresh

    def _earlier_texts(self) -> dict[str, str]:
        return cache.load(self._texts) or {}
