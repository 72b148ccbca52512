"""One project's bucket of the memoir store."""

import contextlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import astuple, replace

from loresift.entry import SUPERSEDED, Draft, Entry
from loresift.env import Env
from loresift.fields import Field, Setting
from loresift.reason import Problem, Reason, Refusal, why
from loresift.selection import Ask, Selection
from loresift.sources.base import Source, Traits
from loresift.sources.dsh import plugin_row
from loresift.sources.memoir import hot
from loresift.sources.memoir.document import Bucket, project_key
from loresift.sources.memoir.items import ACTIONS, ARCHIVED, FIELDS, STATUSES, WORK, Item
from loresift.sources.memoir.markdown import Bullet
from loresift.sources.memoir.settings import (
    PLUGIN,
    RECORD,
    MemoirSettings,
    SettingsFile,
    read_settings,
)
from loresift.sources.memoir.snapshot import (
    IMPORT,
    MemoirSnapshot,
    name_strays,
    stray_entry,
    successors,
    to_entry,
)
from loresift.sources.memoir.store_file import StoreFile, mentions, siblings
from loresift.sources.memoir.view import View
from loresift.sources.records import Record
from loresift.storage import cache
from loresift.storage.folder import Progress
from loresift.storage.settings import UserSettings
lazy from loresift.report import Diagnosis, Report
lazy from loresift.sources.editor import Editor
lazy from loresift.sources.memoir.checks import check
lazy from loresift.sources.memoir.editor import MemoirEditor
lazy from loresift.sources.memoir.lock import hold
lazy from loresift.sources.memoir.sessions import report


class _Reading(Struct, frozen=True):
    """What the store and PROJECT_MEMORY.md held when they had these signatures."""

    signatures: tuple[int, int]
    bucket: Bucket | None = None
    strays: tuple[Bullet, ...] = ()
    unreadable: Reason | None = None
    view_problem: Problem | None = None


class MemoirSource(Source[MemoirSnapshot]):
    format = "memoir"
    traits = Traits(
        STATUSES,
        ARCHIVED,
        frozen_per_session=True,
        servable=True,
        plugin=PLUGIN,
        working_kinds=(WORK, ACTIONS),
    )

    def __init__(
        self,
        env: Env,
        user: UserSettings,
        file: StoreFile,
        settings_path: Path,
        project: str,
        *,
        folder: Path | None,
        root: Path | None,
        name: str = "memoir",
        audience: str = "dsh",
        borrowed: bool = False,
    ) -> None:
        """`folder` is where PROJECT_MEMORY.md belongs, if that is to be read and written."""
        self.project_key = project_key(project)
        super().__init__(
            env,
            user,
            name=name,
            path=file.path,
            project=project,
            root=root,
            bucket=self.project_key or "/",
            audience=audience,
            borrowed=borrowed,
        )
        self.file = file
        self.view = View(user, folder) if folder else None
        self._settings_path, self._always_borrowed = settings_path, borrowed
        self._reading: _Reading | None = None
        self._snapshot: MemoirSnapshot | None = None
        self._cached: Bucket | None = None
        self._locked = self._known_here = False

    def load(
        self, touched: Collection[str] | None = None, progress: Progress | None = None
    ) -> MemoirSnapshot:
        view = cache.file_signature(self.view.path) if self.view else cache.ABSENT
        signatures, reading = (cache.file_signature(self.path), view), self._reading
        if reading is None or reading.view_problem or not _matches(reading.signatures, signatures):
            reading = (not reading and self._recall(signatures)) or self._read(signatures)
            self._reading = reading
        self._keep(reading)
        self._snapshot = self._current(reading)
        return self._snapshot

    def watched(self) -> Sequence[Path]:
        paths = (self.path, self._settings_path, *([self.view.path] if self.view else ()))
        return list(dict.fromkeys(path.parent for path in paths))

    def fields(self, snapshot: MemoirSnapshot, entry: Entry | None = None) -> Sequence[Field]:
        return () if entry and self.is_stray(entry) else FIELDS

    def verbs(self, snapshot: MemoirSnapshot, entry: Entry) -> Sequence[str]:
        return (IMPORT,) if self.is_stray(entry) else super().verbs(snapshot, entry)

    def adapt(self, draft: Draft) -> Draft:
        """An entry here needs a body, and may go without a title."""
        return draft if draft.body.strip() else replace(draft, title="", body=draft.title)

    def select(self, snapshot: MemoirSnapshot, ask: Ask) -> Selection:
        return hot.select(snapshot, ask)

    def edit(self, snapshot: MemoirSnapshot, now: int) -> Editor[MemoirSnapshot]:
        return MemoirEditor(self, snapshot, now)

    @contextlib.contextmanager
    def lock(self) -> Iterator[None]:
        # A waiting plugin blocks its whole host, so the slow parse comes before the lock.
        with contextlib.suppress(Refusal):
            self.file.buckets()
        with hold(self.path, self.env.state_dir):
            self._locked = True
            try:
                yield
            finally:
                self._locked = False

    def records(self) -> Mapping[str, Record]:
        profile = self._read_settings().from_profile
        return {RECORD: SettingsFile(self._settings_path, profile)}

    def settings(self, snapshot: MemoirSnapshot) -> Sequence[Setting]:
        return snapshot.settings.listed()

    def reports(self, snapshot: MemoirSnapshot, ask: Ask) -> Sequence[Report]:
        return [report(self.path, self.project_key, snapshot, ask)]

    def check(self, snapshot: MemoirSnapshot, ask: Ask) -> Sequence[Diagnosis]:
        return check(self, snapshot, ask)

    def is_stray(self, entry: Entry) -> bool:
        return entry.path != str(self.path)

    def entries(self, items: Mapping[str, Item], strays: Mapping[str, Bullet]) -> dict[str, Entry]:
        """With the last load's own objects for the entries that are unchanged."""
        key, path, later = self.key, str(self.path), successors(items)
        old = self._snapshot
        old_items, known = (old.items, old.entries) if old else ({}, {})
        entries = {
            id: known[id]
            if old_items.get(id) is item and item["status"] != SUPERSEDED
            else _reused(known, to_entry(id, item, key, path, later))
            for id, item in items.items()
        }
        if self.view:
            for id, bullet in strays.items():
                entries[id] = _reused(known, stray_entry(id, bullet, key, str(self.view.path)))
        return entries

    def _read(self, signatures: tuple[int, int]) -> _Reading:
        reading = _Reading(signatures)
        try:
            if self.project_key in self.file.projects():
                reading = replace(reading, bucket=self.file.buckets().get(self.project_key))
        except Refusal as refusal:
            reading = replace(reading, unreadable=refusal.reason)
        if self.view is None:
            return reading
        try:
            return replace(reading, strays=self.view.page(self.view.data(), reading.bucket).strays)
        except Refusal as refusal:
            return replace(reading, view_problem=refusal.problem(self.view.path))

    def _recall(self, signatures: tuple[int, int]) -> _Reading | None:
        kept = cache.load(self.cache_dir / "bucket") if signatures[0] != cache.ABSENT else None
        if not kept or not _matches(kept[0], signatures):
            return None
        self._cached = bucket = Bucket(*kept[1])
        self.file.share(self.project_key, bucket)
        return _Reading(signatures, bucket, tuple(Bullet(*row) for row in kept[2]))

    def _keep(self, reading: _Reading) -> None:
        bucket, sure = reading.bucket, cache.UNSURE not in reading.signatures
        worth_it = self.file.is_large and not (self._locked or reading.view_problem)
        if bucket and bucket is not self._cached and sure and worth_it:
            strays = list(map(astuple, reading.strays))
            cache.save(self.cache_dir / "bucket", (reading.signatures, astuple(bucket), strays))
            self._cached = bucket

    def _current(self, reading: _Reading) -> MemoirSnapshot:
        old, bucket, unreadable = self._snapshot, reading.bucket, reading.unreadable
        self._known_here |= bool(bucket or reading.strays)
        self.borrowed = self._always_borrowed or bool(
            unreadable and not (self._known_here or mentions(self.path, self.project_key))
        )
        items = bucket.items if bucket else {}
        strays = name_strays(self.project_key, () if unreadable else reading.strays, items)
        in_force = self._read_settings()
        exists = bool(bucket or strays or unreadable)
        new = MemoirSnapshot(
            problems=(*self._problems(reading), *(in_force.row.problems if exists else ())),
            exists=exists,
            unreadable=unreadable,
            bucket=bucket,
            strays=strays,
            settings=in_force,
        )
        if old is None or old.bucket is not bucket or old.strays != strays:
            return replace(new, entries=self.entries(items, strays))
        new = replace(new, entries=old.entries)
        return old if new == old else new

    def _problems(self, reading: _Reading) -> Iterator[Problem]:
        if reading.unreadable:
            yield Refusal.because(reading.unreadable).problem(self.path)
        elif reading.bucket is None:
            for path in siblings(self.path, "corrupt"):
                if reading.signatures[0] == cache.ABSENT or mentions(path, self.project_key):
                    yield Problem(str(path), why("memoir.set-aside", path=str(path)))
        if reading.view_problem:
            yield reading.view_problem

    def _read_settings(self) -> MemoirSettings:
        return read_settings(self._settings_path, plugin_row(self.env, PLUGIN))


def _reused(known: Mapping[str, Entry], entry: Entry) -> Entry:
    return known[entry.id] if known and known.get(entry.id) == entry else entry


def _matches(old: tuple[int, int], new: tuple[int, int]) -> bool:
    return old == new and cache.UNSURE not in new
