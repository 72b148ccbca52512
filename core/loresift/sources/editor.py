"""A store being changed in memory. The write path puts the result on disk."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from loresift.change import PIN, PROMOTE, RESTORE, RETIRE, UNPIN, Delta, Version
from loresift.entry import ACTIVE, Draft, Entry
from loresift.reason import Reason, Refusal
from loresift.sources.base import Snapshot, Source
from loresift.storage.files import FileWrite


class Editor[S: Snapshot](ABC):
    """An operation calls `touch` for each id before changing it, and refuses before any change.

    Values arrive checked against `Source.fields`. Nothing here writes to disk, so the same
    operations also answer "what if?".
    """

    def __init__(self, source: Source[S], base: S, now: int) -> None:
        self.source, self.base, self.now = source, base, now
        self.notes: list[Reason] = []
        """What the user should know, such as that a pin has no effect here."""
        self._before: dict[str, Version | None] = {}

    @abstractmethod
    def version(self, id: str) -> Version | None:
        """The entry as it stands in this edit."""

    @abstractmethod
    def entries(self) -> Iterable[Entry]:
        """Every entry as it stands in this edit."""

    @abstractmethod
    def add(self, draft: Draft) -> Entry: ...

    @abstractmethod
    def update(self, entry: Entry, fields: Mapping[str, Any]) -> Entry:
        """Undo also passes `updated`, to keep, and `superseded_by`."""

    @abstractmethod
    def remove(self, entry: Entry) -> None:
        """Forget, in the format's way."""

    @abstractmethod
    def restore(self, id: str, version: Version | None) -> None:
        """Make the id exactly this version again, in its place. None leaves no trace of it."""

    @abstractmethod
    def redact(self, secrets: Sequence[str]) -> None:
        """Erase the values from every file of the store: derived, retired and frozen ones too."""

    @abstractmethod
    def writes(self) -> Sequence[FileWrite]:
        """One write for each changed file, in an order that is safe to stop anywhere."""

    @abstractmethod
    def snapshot(self) -> S:
        """The store as it would load after `writes`."""

    def get(self, id: str) -> Entry | None:
        version = self.version(id)
        return version.entry if version else None

    def act(self, entry: Entry, verb: str) -> Entry:
        retired = self.source.traits.retired
        meanings: dict[str, dict[str, Any]] = {
            PIN: {"pinned": True},
            UNPIN: {"pinned": False},
            RETIRE: {"status": retired if entry.status == ACTIVE else entry.status},
            RESTORE: {"status": ACTIVE},
            PROMOTE: {"pinned": True, "status": ACTIVE},
        }
        if verb not in meanings:
            raise Refusal("verb.unsupported", verb=verb, format=self.source.format)
        return self.update(entry, meanings[verb])

    def add_successor(self, draft: Draft, old: Entry) -> Entry:
        """Add an entry that replaces `old`. A format with a cap counts the place that it frees."""
        new = self.add(draft)
        if old.id != new.id:
            self.supersede(self.get(old.id) or old, new)
        return new

    def supersede(self, old: Entry, new: Entry) -> Entry:
        """Mark `old` as replaced. A format with no such mark retires it."""
        return self.act(old, RETIRE)

    def touch(self, id: str) -> None:
        if id not in self._before:
            self._before[id] = self.version(id)

    def deltas(self) -> list[Delta]:
        """What differs now, in the order touched."""
        pairs = ((id, before, self.version(id)) for id, before in self._before.items())
        return [Delta(id, before, after) for id, before, after in pairs if before != after]

    def revert(self, delta: Delta) -> None:
        """Undo one delta, keeping whatever someone else has done to the entry since."""
        before, after, current = delta.before, delta.after, self.version(delta.id)
        if _raw(current) == _raw(after):
            self.restore(delta.id, before)
        elif _raw(current) == _raw(before):
            return
        elif current is None:
            raise Refusal("undo.gone", label=delta.entry.label)
        elif before is None or after is None:
            self._revert_existence(delta, current)
        else:
            self.revert_fields(before.entry, after.entry, current.entry)

    def revert_fields(self, before: Entry, after: Entry, current: Entry) -> None:
        names = [field.name for field in self.source.fields(self.base, current)]
        ours = [n for n in (*names, "superseded_by") if before.value(n) != after.value(n)]
        moved_on = [n for n in ours if current.value(n) not in (before.value(n), after.value(n))]
        if moved_on:
            raise Refusal("undo.moved-on", current, label=current.label, fields=moved_on)
        updated = before.updated if current.updated == after.updated else current.updated
        self.update(current, {**{name: before.value(name) for name in ours}, "updated": updated})

    def _revert_existence(self, delta: Delta, current: Version) -> None:
        # The other writer may only have rewritten the same entry in its own layout.
        if delta.after and delta.after.entry == current.entry and not self.source.traits.unlocked:
            self.restore(delta.id, None)
        elif not (delta.before and delta.before.entry == current.entry):
            raise Refusal("undo.changed-since", current.entry, label=current.entry.label)


def _raw(version: Version | None) -> str | None:
    return version.raw if version else None
