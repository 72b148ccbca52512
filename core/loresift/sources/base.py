"""What a format provides: it finds its stores, and loads, selects, edits and checks each."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, ClassVar

from msgspec import Struct, field

from loresift.change import PIN, PROMOTE, RESTORE, RETIRE, UNPIN
from loresift.entry import ACTIVE, Draft, Entry
from loresift.env import Env
from loresift.fields import Field, Setting
from loresift.reason import Problem, Reason
from loresift.selection import Ask, Selection
from loresift.storage.cache import slug
from loresift.storage.folder import Progress
from loresift.storage.settings import UserSettings
lazy from loresift.report import Diagnosis, Report
lazy from loresift.sources.editor import Editor
lazy from loresift.sources.records import Record
lazy from loresift.sources.workspace import Workspace


class Snapshot(Struct, frozen=True, kw_only=True):
    """A store at one moment. A source's subclass adds its settings and whatever else it read."""

    entries: Mapping[str, Entry] = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()
    exists: bool = True
    unreadable: Reason | None = None
    """Why the store as a whole can't be read. It is then never written, nor shown as empty."""


class Traits(Struct, frozen=True):
    """What a format can do, beyond its fields."""

    statuses: tuple[str, ...] = (ACTIVE,)
    retired: str | None = None
    """The status that retiring gives."""
    takes_request: bool = False
    """Its selection depends on what the agent is asked."""
    frozen_per_session: bool = False
    """An agent session keeps the text that it started with."""
    servable: bool = False
    """loresift can inject it and serve it to agents."""
    plugin: str | None = None
    """The id of the DeepSeek Harness plugin that owns the format."""
    unlocked: bool = False
    """Its other writer takes no lock."""
    bulk_retires: bool = False
    """Its entries are long and written with care, so a bulk accept retires and doesn't delete."""
    working_kinds: tuple[str, ...] = ()
    """Kinds that are meant to hold work in progress."""


class Source[S: Snapshot](ABC):
    """One store, which need not exist yet. Constructing one reads nothing."""

    format: ClassVar[str]
    traits: ClassVar[Traits]

    def __init__(
        self,
        env: Env,
        user: UserSettings,
        *,
        name: str,
        path: Path,
        project: str,
        root: Path | None,
        bucket: str = "",
        audience: str = "dsh",
        borrowed: bool = False,
    ) -> None:
        self.env, self.user = env, user
        self.name = name
        """What people call it, and `--store` takes."""
        self.path = path
        """Its folder, or its file."""
        self.project = project
        """The project's path, as the store spells it."""
        self.root = root
        """The checkout that refs are relative to. None if that isn't at hand."""
        self.audience = audience
        """Stores of one project with the same audience reach the same agent."""
        self.borrowed = borrowed
        """It may not be this project's own, so it takes a new entry only when it is named."""
        self.key = f"{self.format}:{os.path.realpath(path)}" + (bucket and f"#{bucket}")
        """Unique on this machine. `bucket` tells apart the stores that share a file."""

    @property
    def cache_dir(self) -> Path:
        """Holds every cached copy of this store's text."""
        return self.env.cache_dir / slug(self.key)

    @abstractmethod
    def load(self, touched: Collection[str] | None = None, progress: Progress | None = None) -> S:
        """Read the store, writing nothing to it and raising nothing.

        Returns the very same snapshot while nothing has changed, and the very same `Entry`
        objects for unchanged entries. `touched` are the only paths known to have changed.
        """

    def recall(self) -> S | None:
        """The cached snapshot, unchecked, where that is much quicker than `load`."""
        return None

    @abstractmethod
    def watched(self) -> Sequence[Path]:
        """The folders, existing or not, whose direct content decides what `load` returns."""

    @abstractmethod
    def fields(self, snapshot: S, entry: Entry | None = None) -> Sequence[Field]:
        """The editable fields of `entry`, or of a new one, in a form's order."""

    @abstractmethod
    def select(self, snapshot: S, ask: Ask) -> Selection:
        """What the agent is told. A pure function."""

    @abstractmethod
    def edit(self, snapshot: S, now: int) -> Editor[S]:
        """Start changing the store in memory. `snapshot` was just loaded."""

    def lock(self) -> AbstractContextManager[None]:
        """The lock that the format's own program takes to write entries."""
        return nullcontext()

    def adapt(self, draft: Draft) -> Draft:
        """A draft in the format's own terms, such as a title folded into the text."""
        return draft

    def verbs(self, snapshot: S, entry: Entry) -> Sequence[str]:
        """What an `Act` can do to this entry now."""
        return (
            UNPIN if entry.pinned else PIN,
            RETIRE if entry.status == ACTIVE else RESTORE,
            PROMOTE,
        )

    def ranked(self, snapshot: S) -> Sequence[Entry]:
        """Every entry, in the order that the format lists them."""
        newest = sorted(snapshot.entries.values(), key=lambda entry: -entry.updated)
        return [e for e in newest if e.pinned] + [e for e in newest if not e.pinned]

    def records(self) -> Mapping[str, Record]:
        """What a `SetRecord` can change, by name."""
        return {}

    def settings(self, snapshot: S) -> Sequence[Setting]:
        return ()

    def reports(self, snapshot: S, ask: Ask) -> Sequence[Report]:
        return ()

    def check(self, snapshot: S, ask: Ask) -> Sequence[Diagnosis]:
        """What is wrong that only this format can tell. `problems` are reported anyway."""
        return ()

    def workspace(self) -> Workspace | None:
        """The project state and documents that the format keeps beside its entries."""
        return None

    def instruction_files(self) -> Sequence[Path]:
        """Files, existing or not, that this store's agent is given anyway."""
        return (self.root / "AGENTS.md", self.root / "CLAUDE.md") if self.root else ()


type AnySource = Source[Any]


class Format(ABC):
    """Finds one format's stores."""

    @abstractmethod
    def discover(self, env: Env, user: UserSettings, start: Path) -> Sequence[AnySource]:
        """The stores of the project around `start`. The first is its main one, existing or not."""

    def open_folder(self, env: Env, user: UserSettings, folder: Path) -> Sequence[AnySource]:
        """The stores that `folder` itself is, or directly holds, if it isn't a project."""
        return ()

    def known(self, env: Env, user: UserSettings) -> Sequence[AnySource]:
        """The stores of every project that the format's own program remembers."""
        return ()


def find_root(start: Path, markers: Sequence[str] = (".git",)) -> Path | None:
    """The nearest folder, from `start` up, that holds one of the markers."""
    for folder in (start, *start.parents):
        if any(os.path.lexists(folder / marker) for marker in markers):
            return folder
    return None
