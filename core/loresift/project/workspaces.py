"""The project state and documents of a project's stores, whatever format keeps them."""

import time
from collections.abc import Callable, Mapping, Sequence

from loresift.change import Change, Outcome, SetRecord
from loresift.reason import Refusal
from loresift.stores.store import Store
lazy from loresift.sources.workspace import Workspace

_MANY_DOCUMENTS = 500
_RESCAN_SECONDS = 1.0


class Workspaces:
    def __init__(
        self,
        candidates: Callable[[], Mapping[str, Store]],
        apply: Callable[[Sequence[Change], str], Outcome],
    ) -> None:
        self._candidates, self._apply = candidates, apply
        self._documents: dict[str, Store] = {}
        self._scanned: dict[str, float] = {}

    def all(self) -> list[Workspace]:
        """One for each store that can have one, whether or not it exists yet."""
        found = (store.source.workspace() for store in self._candidates().values())
        return [workspace for workspace in found if workspace]

    def started(self) -> list[Workspace]:
        """Those that have state to show. Quick enough for the first frame."""
        stores = (store for store in self._candidates().values() if store.snapshot.exists)
        return [w for store in stores if (w := store.source.workspace()) and w.has_state()]

    def one(self, near: Store | None = None) -> Workspace:
        """The only workspace, else the only one with state. `near` keeps to a store's project."""
        found = [w for w in self.all() if near is None or w.source.root == near.source.root]
        if not found:
            raise Refusal("workspace.none")
        if len(found) > 1 and len(found := [w for w in found if w.has_state()] or found) > 1:
            raise Refusal("store.ambiguous", choices=[each.source.key for each in found])
        return found[0]

    def save(self, change: SetRecord, label: str = "state") -> Outcome:
        """Make a workspace's change as one undo step, labelled `state`, `handoff` or `propose`."""
        self._scanned.clear()
        return self._apply([change], label)

    def document_store(self, key: str) -> Store | None:
        """The store of a document that a search found. It loads nothing."""
        return self._documents.get(key)

    def documents(self) -> list[Store]:
        """Read-only stores, loaded by this call and never before.

        A search asks at every key, so a large set is checked against the disk once a second.
        """
        sources = filter(None, (workspace.documents() for workspace in self.all()))
        stores = [self._documents.setdefault(s.key, Store(s, lambda _: {})) for s in sources]
        for store in stores:
            recent = time.monotonic() < self._scanned.get(store.key, 0) + _RESCAN_SECONDS
            if len(store.entries) < _MANY_DOCUMENTS or not recent:
                store.load()
                self._scanned[store.key] = time.monotonic()
        return stores
