"""A project: its stores and their entries, and the way to search, review and change them."""

import os
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from loresift.change import Actor, Change, Outcome
from loresift.entry import Entry, Key
from loresift.env import Env
from loresift.reason import Problem, Refusal
from loresift.selection import Explanation, Injection
from loresift.sources import DEFAULT_FORMAT, FORMAT_NAMES
from loresift.storage.folder import Progress
from loresift.storage.settings import UserSettings
from loresift.stores.discovery import Scope, find_all_stores, find_stores, stores_left_by
from loresift.stores.store import Store
lazy from loresift.doctor import examine
lazy from loresift.project.changes import Changes
lazy from loresift.project.workspaces import Workspaces
lazy from loresift.report import Diagnosis
lazy from loresift.review import Review
lazy from loresift.review.verdicts import verdict_records
lazy from loresift.search import Finder, Hit
lazy from loresift.sources.records import Record
lazy from loresift.sources.workspace import Workspace
lazy from loresift.stores.own_settings import own_records

_A_PERSON = Actor()


def open_project(
    path: str | os.PathLike[str] = ".",
    *,
    source: str | None = None,
    store: str | None = None,
    all_projects: bool = False,
    env: Env | None = None,
    actor: Actor = _A_PERSON,
) -> Project:
    """Load the project around `path`, or the store that `path` is.

    `source` and `store` narrow it to one format or one store. Raises `Refusal`.
    """
    project = Project(
        path, source=source, store=store, all_projects=all_projects, env=env, actor=actor
    )
    project.refresh()
    return project


class Project:
    """Answers from the last load. Any thread may read it while another refreshes or writes."""

    def __init__(
        self,
        path: str | os.PathLike[str] = ".",
        *,
        source: str | None = None,
        store: str | None = None,
        all_projects: bool = False,
        env: Env | None = None,
        actor: Actor = _A_PERSON,
    ) -> None:
        """Loads nothing until `refresh` or `recall`."""
        if source is not None and source not in FORMAT_NAMES:
            raise Refusal("project.unknown-source", source=source, choices=FORMAT_NAMES)
        self.env = env or Env.of_user()
        self.user = UserSettings(self.env)
        self.actor = actor
        self.start = self.root = Path(os.path.abspath(path))
        if not os.path.isdir(path) and not stores_left_by(
            self.env, self.user, self.start, FORMAT_NAMES
        ):
            raise Refusal("project.not-a-folder", path=os.fspath(path))
        self.scope: Scope = "all" if all_projects else "project"
        self.candidates: Mapping[str, Store] = {}
        """Every store by key, with those that don't exist yet."""
        self._format, self._store_name = source, store

    def refresh(
        self, touched: Collection[str] | None = None, progress: Progress | None = None
    ) -> bool:
        """Check the disk again, and say whether anything has changed.

        `touched` are the only paths known to have changed, as a file watcher reports them.
        """
        before = self.candidates
        stores = self._discover()
        changed = [store.load(touched, progress) for store in stores.values()]
        self.candidates = stores
        return any(changed) or stores.keys() != before.keys()

    def recall(self, progress: Progress | None = None) -> None:
        """Load from the caches where that is quicker. Follow it with `refresh`."""
        stores = self._discover()
        for store in stores.values():
            store.recall(progress)
        self.candidates = stores

    @property
    def stores(self) -> list[Store]:
        """The stores that exist."""
        return [store for store in self.candidates.values() if store.snapshot.exists]

    @property
    def has_root(self) -> bool:
        """False if no repository was found, so that the starting folder stands in."""
        return self.scope != "project" or os.path.lexists(self.root / ".git")

    @property
    def is_narrowed(self) -> bool:
        """It was opened on one format or one store."""
        return bool(self._format or self._store_name)

    def other_scope(self) -> Project:
        """All projects if this is one, else the one around the starting folder. Not loaded."""
        everywhere = self.scope != "all"
        return Project(self.start, all_projects=everywhere, env=self.env, actor=self.actor)

    def store(self, key: str) -> Store:
        if store := self._known(key):
            return store
        raise Refusal("store.not-found", name=key, choices=[store.name for store in self.stores])

    def entries(self) -> list[Entry]:
        """Every entry of every status, store by store, each in its format's own order."""
        return [entry for store in self.stores for entry in store.ranked()]

    def problems(self) -> list[Problem]:
        """Every file that could not be read."""
        found = [
            problem for store in self.candidates.values() for problem in store.snapshot.problems
        ]
        if own := self.user.problem:
            found.append(own)
        return list({(p.path, p.line, p.reason.code): p for p in found}.values())

    def get(self, key: Key) -> Entry | None:
        store = self._known(key[0])
        return store.entries.get(key[1]) if store else None

    def find(self, id: str) -> Entry:
        """The one entry with this id. Refused, with the candidates, if there are several."""
        found = [store for store in self.stores if id in store.entries]
        if len(found) > 1:
            raise Refusal("entry.ambiguous", id=id, choices=self._names(found))
        if not found:
            for store in self.stores:
                if store.snapshot.unreadable:
                    raise Refusal.because(store.snapshot.unreadable)
            raise Refusal("entry.not-found", id=id)
        return found[0].entries[id]

    def destination(self) -> Store:
        """Where a new entry goes: the named source, else the only store, else the default."""
        existing, candidates = self.stores, list(self.candidates.values())
        if self.scope == "project" and not self._store_name:
            existing = [store for store in existing if not store.source.borrowed]
        if len(existing) == 1:
            return existing[0]
        format = self._format or DEFAULT_FORMAT
        of_format = [store for store in existing if store.source.format == format]
        if self.scope == "project" and len(of_format) <= 1:
            named = candidates if self._store_name else []
            fresh = (store for store in candidates if store.source.format == format)
            if store := next(iter(of_format or named), None) or next(fresh, None):
                return store
        if not existing:
            raise Refusal("store.none")
        raise Refusal("store.ambiguous", choices=self._names(of_format or existing))

    def injection(self, entry: Entry) -> Injection:
        return self.store(entry.store).selection().mark(entry)

    def explain(self, entry: Entry) -> Explanation:
        return self.store(entry.store).selection().explain(entry)

    def apply(self, changes: Sequence[Change], label: str = "", *, atomic: bool = False) -> Outcome:
        """Make changes as one undo step. See `Changes` for what-if, undo and history."""
        return self.changes.apply(changes, label, atomic=atomic)

    @cached_property
    def changes(self) -> Changes:
        return Changes(self.env, self.actor, lambda: self.candidates)

    def search(self, query: str, limit: int = 10) -> list[Hit]:
        """The best matches first. See `Finder` for counts, highlights and completion."""
        return list(self.finder.search(query, limit).hits)

    @cached_property
    def finder(self) -> Finder:
        return Finder(
            self.env,
            lambda: self.stores,
            documents=self.documents,
            flags={"noise": lambda entry: self.review.is_suspect(entry)},
        )

    @cached_property
    def review(self) -> Review:
        return Review(self.env, lambda: self.stores)

    def examine(self) -> list[Diagnosis]:
        """What is wrong with the stores, worst first."""
        return examine(self.candidates.values())

    @cached_property
    def workspaces(self) -> Workspaces:
        return Workspaces(lambda: self.candidates, self.apply)

    def workspace(self, near: Store | None = None) -> Workspace:
        """Its state and documents. Among all projects, those of the one that `near` is in."""
        return self.workspaces.one(near if self.scope == "all" else None)

    def documents(self) -> list[Store]:
        """The repository's Markdown, as read-only stores that are loaded only when asked for."""
        return self.workspaces.documents()

    def _known(self, key: str) -> Store | None:
        return self.candidates.get(key) or self.workspaces.document_store(key)

    def _discover(self) -> dict[str, Store]:
        find = find_all_stores if self.scope == "all" else find_stores
        names = (self._format,) if self._format else FORMAT_NAMES
        found = find(self.env, self.user, self.start, names)
        self.scope, self.root = found.scope, found.root
        stores = [
            self.candidates.get(source.key) or Store(source, _own_records)
            for source in found.sources
        ]
        if wanted := self._store_name:
            named = [store for store in stores if wanted in (store.name, store.key)]
            if not named:
                raise Refusal("store.not-found", name=wanted, choices=self._names(stores))
            stores = named
        return {store.key: store for store in stores}

    def _names(self, stores: Sequence[Store]) -> list[str]:
        """What `--store` takes to tell these apart."""
        names = [store.name for store in stores]
        return names if len(set(names)) == len(names) else [store.key for store in stores]


def _own_records(store: Store) -> Mapping[str, Record]:
    """What loresift itself keeps about a store, whatever its format."""
    return {**verdict_records(store), **own_records(store.source.user)}
