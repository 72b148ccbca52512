"""Finding and loading a lore store."""

import os
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from loresift.entry import ACTIVE, Draft, Entry
from loresift.env import Env
from loresift.fields import Field, Setting
from loresift.reason import Problem, Reason, Refusal, why
from loresift.selection import Ask, Selection
from loresift.sources.base import AnySource, Format, Source, Traits, find_root
from loresift.sources.lines import first_line
from loresift.sources.lore import injection, settings
from loresift.sources.lore.snapshot import MAX_REFS, STALE, STATUSES, LoreSnapshot, by_id, rank
from loresift.sources.markdown_files import is_markdown, markdown_text
from loresift.sources.records import Record, SettingsTable
from loresift.storage import files
from loresift.storage.folder import EntryFolder, Progress
from loresift.storage.settings import UserSettings
lazy from loresift.report import Diagnosis
lazy from loresift.sources.editor import Editor
lazy from loresift.sources.lore.checks import check
lazy from loresift.sources.lore.editor import LoreEditor
lazy from loresift.sources.lore.entry_file import parse
lazy from loresift.sources.lore.index_file import NAME, IndexText

_MAX_TITLE = 2_000
_MAX_ITEM = 1_000


class LoreSource(Source[LoreSnapshot]):
    format = "lore"
    traits = Traits(STATUSES, STALE, servable=True, plugin=settings.PLUGIN, unlocked=True)

    def __init__(
        self,
        env: Env,
        user: UserSettings,
        path: Path,
        root: Path | None,
        *,
        within: Path,
        has_root: bool = True,
    ) -> None:
        """Links that lead out of `within` need the user's approval."""
        super().__init__(env, user, name="lore", path=path, project=str(root or path), root=root)
        self.entries_dir = path / "entries"
        self._within, self._has_root = within, has_root
        self._snapshot: LoreSnapshot | None = None

    @cached_property
    def folder(self) -> EntryFolder:
        return EntryFolder(
            self.entries_dir,
            self.cache_dir / "entries",
            self._parse,
            wanted=_is_meant_as_entry,
            check_link=lambda link: self.user.check_inside(link, self._within),
            order=rank,
        )

    @cached_property
    def index(self) -> IndexText:
        return IndexText()

    def load(
        self, touched: Collection[str] | None = None, progress: Progress | None = None
    ) -> LoreSnapshot:
        changed, unreadable = False, None
        try:
            for folder in (self.path, self.entries_dir):
                self.user.check_inside(folder, self._within)
                if os.path.lexists(folder) and not os.path.isdir(folder):
                    raise Refusal("file.not-a-folder", path=str(folder))
            changed = self.folder.scan(touched, progress)
        except Refusal as refusal:
            unreadable = refusal.reason
        except OSError as error:
            unreadable = why("file.unreadable", path=str(self.entries_dir), cause=error.strerror)
        return self._current(changed, unreadable)

    def recall(self) -> LoreSnapshot | None:
        usable = self._snapshot is None and os.path.isdir(self.entries_dir)
        return self._current(True, None) if usable and self.folder.recall() else None

    def watched(self) -> Sequence[Path]:
        return (self.entries_dir,)

    def fields(self, snapshot: LoreSnapshot, entry: Entry | None = None) -> Sequence[Field]:
        return (
            Field("title", "line", "", limit=_MAX_TITLE),
            Field("body", "text", "", limit=snapshot.settings["maxEntryBytes"], unit="bytes"),
            Field("tags", "list", (), limit=_MAX_ITEM),
            Field("refs", "list", (), high=MAX_REFS, limit=_MAX_ITEM),
            Field("status", "choice", ACTIVE, choices=STATUSES),
            Field("pinned", "flag", False),
        )

    def select(self, snapshot: LoreSnapshot, ask: Ask) -> Selection:
        return injection.select(snapshot, ask)

    def edit(self, snapshot: LoreSnapshot, now: int) -> Editor[LoreSnapshot]:
        return LoreEditor(self, snapshot, now)

    def adapt(self, draft: Draft) -> Draft:
        return replace(draft, title=draft.title.strip() or first_line(draft.body.strip()))

    def ranked(self, snapshot: LoreSnapshot) -> Sequence[Entry]:
        return list(snapshot.entries.values())

    def records(self) -> Mapping[str, Record]:
        return {settings.RECORD: SettingsTable(self.user, [settings.TABLE], settings.FIELDS)}

    def settings(self, snapshot: LoreSnapshot) -> Sequence[Setting]:
        return list(snapshot.settings.listed.values())

    def check(self, snapshot: LoreSnapshot, ask: Ask) -> Sequence[Diagnosis]:
        return list(check(self, snapshot, ask))

    def read_index(self) -> tuple[Path, bytes | None]:
        """Raises `Refusal`, also for a link, as whatever it led to would be overwritten."""
        path = self.path / NAME
        if path.is_symlink():
            raise Refusal("file.not-regular", path=str(path))
        return path, files.read_bytes(path, files.MAX_STORE_BYTES)

    def _parse(self, name: str, data: bytes, status: os.stat_result) -> Entry:
        path, time = self.folder.path(name), status.st_mtime_ns // 1_000_000
        return parse(markdown_text(data, path), path, self.key, time)

    def _current(self, changed: bool, unreadable: Reason | None) -> LoreSnapshot:
        old, in_force = self._snapshot, settings.read_settings(self.env, self.user)
        exists = unreadable is not None or os.path.isdir(self.path)
        state = in_force, exists, unreadable
        if old and not changed and (old.settings, old.exists, old.unreadable) == state:
            return old
        entries: dict[str, Entry] = {}
        if unreadable:
            problems = [Problem(unreadable.params["path"], unreadable)]
        else:
            entries, clashes = by_id(self.folder.in_order())
            problems = sorted([*self.folder.problems.values(), *clashes], key=lambda p: p.path)
        self._snapshot = LoreSnapshot(
            entries=entries,
            problems=(*problems, *in_force.problems),
            exists=exists,
            unreadable=unreadable,
            settings=in_force,
            has_root=self._has_root,
        )
        return self._snapshot


class LoreFormat(Format):
    def discover(self, env: Env, user: UserSettings, start: Path) -> Sequence[AnySource]:
        in_force = settings.read_settings(env, user)
        found = find_root(start, in_force["projectRootMarkers"])
        root = found or start
        path = Path(os.path.normpath(root / in_force["memoryDir"]))
        # The user's own settings may put the store outside the project.
        within = root if path.is_relative_to(root) else path
        return [LoreSource(env, user, path, root, within=within, has_root=found is not None)]

    def open_folder(self, env: Env, user: UserSettings, folder: Path) -> Sequence[AnySource]:
        store = folder.parent if folder.name == "entries" else folder
        in_project = store.parts[-2:] == (".dsh", "lore")
        if not in_project and not _looks_like_a_store(store):
            return ()
        root = store.parent.parent if in_project else None
        return [LoreSource(env, user, store, root, within=root or store)]


def _is_meant_as_entry(name: str) -> bool:
    is_editors_own = name.startswith((".#", "._"))
    return is_markdown(name) and not is_editors_own


def _looks_like_a_store(folder: Path) -> bool:
    if os.path.lexists(folder / ".dsh"):
        return False
    return any(folder.glob("entries/*--??????.md"))
