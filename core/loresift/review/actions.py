"""Turning verdicts into changes. Nothing here writes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from loresift.change import PIN, RETIRE, Act, Change, Forget, Supersede, Update
from loresift.entry import ACTIVE, Entry, Key
from loresift.reason import Refusal
from loresift.review.finding import Finding
from loresift.review.paths import with_paths_renamed
from loresift.review.verdicts import Verdicts, Word, claim_hash
from loresift.stores.store import Store


class Actions:
    def __init__(
        self,
        stores: Sequence[Store],
        verdicts: Callable[[Store], Verdicts],
        known: Mapping[Key, Finding],
    ) -> None:
        self._stores = {store.key: store for store in stores}
        self._verdicts, self._known = verdicts, known

    def accept(self, findings: Iterable[Finding], bulk: bool) -> list[Change]:
        changes: list[Change] = []
        rejected: list[Entry] = []
        accepted: list[Entry] = []
        clusters: dict[Key, tuple[Entry, list[Entry]]] = {}
        for finding in findings:
            entry, other = finding.entry, finding.of
            if finding.suggestion == "redact":
                continue
            if stale := self.moved_on(finding):
                changes.append(_insist_on(stale))
            elif finding.suggestion == "merge" and other:
                clusters.setdefault(other.key, (other, []))[1].append(entry)
            elif finding.suggestion == "forget" and not self._retires(entry, bulk):
                rejected.append(entry)
            else:
                changes.append(self._mend(finding))
                accepted.append(entry)
        for keeper, copies in clusters.values():
            changes += self._absorb(keeper, copies, None)
            changes += [self._drop(copy, bulk) for copy in copies]
            accepted += copies
        return [*changes, *self.reject(rejected), *self._record("accept", accepted)]

    def keep(self, entries: Sequence[Entry]) -> list[Change]:
        return self._record("keep", entries)

    def retire(self, entries: Sequence[Entry]) -> list[Change]:
        flagged = [entry for entry in entries if entry.key in self._known]
        return [*(Act(*entry.key, RETIRE) for entry in entries), *self._record("accept", flagged)]

    def reject(self, entries: Sequence[Entry]) -> list[Change]:
        # Forgetting one copy of a text says nothing against the copy that stays.
        leaving, bodies = {entry.key for entry in entries}, {entry.body for entry in entries}
        copies = [
            other
            for key in {entry.store for entry in entries}
            for other in self._stores[key].entries.values()
            if other.body in bodies
        ]
        for finding in self._known.values():
            if finding.reason == "duplicate" and finding.of:
                copies += finding.entry, finding.of
        copied = {
            (entry.store, claim_hash(entry))
            for entry in copies
            if entry.key not in leaving and not self._has_moved_on(entry)
        }
        last = [entry for entry in entries if (entry.store, claim_hash(entry)) not in copied]
        return [*(Forget(*entry.key, entry) for entry in entries), *self._record("reject", last)]

    def merge(self, keeper: Entry, others: Sequence[Entry], body: str | None) -> list[Change]:
        if self._has_moved_on(keeper):
            return [_insist_on(keeper)]
        others = [entry for entry in others if entry.key != keeper.key]
        return [
            *self._absorb(keeper, others, body),
            *(Forget(*entry.key, entry) for entry in others),
            *self._record("accept", others),
        ]

    def moved_on(self, finding: Finding) -> Entry | None:
        """The entry of a finding, or its other one, if that is no longer as it was judged."""
        return next(filter(self._has_moved_on, filter(None, (finding.entry, finding.of))), None)

    def _has_moved_on(self, entry: Entry) -> bool:
        """It is gone, retired or reworded since it was judged."""
        now = self._current(entry)
        return not now or (now.title, now.body, now.status) != (entry.title, entry.body, ACTIVE)

    def _current(self, entry: Entry) -> Entry | None:
        store = self._stores.get(entry.store)
        return store.entries.get(entry.id) if store else None

    def _retires(self, entry: Entry, bulk: bool) -> bool:
        return bulk and self._stores[entry.store].source.traits.bulk_retires

    def _drop(self, entry: Entry, bulk: bool) -> Change:
        return Act(*entry.key, RETIRE) if self._retires(entry, bulk) else Forget(*entry.key, entry)

    def _mend(self, finding: Finding) -> Change:
        entry, other = finding.entry, finding.of
        if finding.suggestion == "supersede" and other and other.store == entry.store:
            return Supersede(*entry.key, other.id)
        if finding.suggestion != "fix-ref":
            return Act(*entry.key, RETIRE)
        renames = dict(finding.renames)
        fields = {
            "title": with_paths_renamed(entry.title, renames),
            "body": with_paths_renamed(entry.body, renames),
            "refs": tuple(with_paths_renamed(ref, renames) for ref in entry.refs),
        }
        declared = {field.name for field in self._stores[entry.store].fields(entry)}
        changed = {n: v for n, v in fields.items() if n in declared and v != entry.value(n)}
        return Update(*entry.key, changed, entry)

    def _absorb(self, keeper: Entry, copies: Sequence[Entry], body: str | None) -> list[Change]:
        """Give the keeper its copies' tags, refs and pin, as far as its format holds them."""
        store, keeper = self._stores[keeper.store], self._current(keeper) or keeper
        fields: dict[str, Any] = {}
        for field in store.fields(keeper):
            if field.name == "body" and body is not None:
                field.check(body)  # or the copies would go although the merged text was refused
                fields["body"] = body
            elif field.name in ("tags", "refs"):
                items = tuple(keeper.value(field.name))
                for item in (item for copy in copies for item in copy.value(field.name)):
                    if item not in items and _allows(field.check, (*items, item)):
                        fields[field.name] = items = (*items, item)
        changes: list[Change] = [Update(*keeper.key, fields, keeper)] if fields else []
        if any(copy.pinned for copy in copies) and PIN in store.verbs(keeper):
            changes.append(Act(*keeper.key, PIN))
        return changes

    def _record(self, word: Word, entries: Iterable[Entry]) -> list[Change]:
        by_store: dict[str, list[tuple[Entry, str]]] = {}
        for entry in entries:
            finding = self._known.get(entry.key)
            by_store.setdefault(entry.store, []).append((entry, finding.reason if finding else ""))
        return [
            change
            for key, judged in by_store.items()
            for change in self._verdicts(self._stores[key]).record(word, judged)
        ]


def _insist_on(entry: Entry) -> Change:
    """Stands in for changes that relied on an entry that has moved on, and is refused for it."""
    return Update(*entry.key, {"title": entry.title, "body": entry.body, "status": ACTIVE}, entry)


def _allows(check: Callable[[Any], None], value: Any) -> bool:
    try:
        check(value)
    except Refusal:
        return False
    return True
