"""Loading a Claude Code store, and what can be done with its entries."""

import os
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from loresift.change import PIN, PROMOTE, RESTORE, RETIRE
from loresift.entry import ACTIVE, Draft, Entry
from loresift.env import Env
from loresift.fields import Field, Setting
from loresift.reason import Problem, Reason, Refusal, why
from loresift.selection import Ask, Selection
from loresift.sources.base import Source, Traits
from loresift.sources.claude import index, notes
from loresift.sources.claude.links import Names
from loresift.sources.claude.settings import config_folder, read_settings
from loresift.sources.claude.snapshot import UNLISTED, ClaudeSnapshot, Index, join
from loresift.sources.lines import first_line
from loresift.sources.markdown_files import is_markdown, markdown_text
from loresift.storage import files
from loresift.storage.folder import EntryFolder, Progress
from loresift.storage.settings import UserSettings
lazy from loresift.report import Diagnosis
lazy from loresift.sources.claude.checks import check
lazy from loresift.sources.claude.editor import ClaudeEditor
lazy from loresift.sources.claude.injection import select
lazy from loresift.sources.claude.instructions import instruction_files
lazy from loresift.sources.claude.topic_file import parse
lazy from loresift.sources.editor import Editor

MAIN = "claude"
SUBAGENT_FOLDERS = {"agent-memory": "project", "agent-memory-local": "local"}
EXTRACT = "extract"
"""The verb that moves a note into a topic file, and leaves one line."""

_KINDS = ("user", "feedback", "project", "reference")
_DEFAULT_KIND = "project"
_MAX_LINE = 4_000
_MAX_BODY = 4 << 20


class Site(Struct, frozen=True):
    """Where a store is, and whose."""

    agent: str
    path: Path
    project: str
    root: Path | None
    within: Path
    """Links that lead out of this folder need the user's approval."""
    scope: str
    visiting: Path | None = None
    """For a user's own subagent: the project in which it is being looked at."""
    gone: bool = False
    """The project that it was kept for is no longer where it was."""


class _IndexFile(Struct, frozen=True):
    text: str | None = None
    time: int = 0
    problem: Problem | None = None


class ClaudeSource(Source[ClaudeSnapshot]):
    format = "claude"
    traits = Traits(
        (ACTIVE, UNLISTED), UNLISTED, frozen_per_session=True, unlocked=True, bulk_retires=True
    )

    def __init__(self, env: Env, user: UserSettings, site: Site, name: str = MAIN) -> None:
        super().__init__(
            env,
            user,
            name=name,
            path=site.path,
            project=site.project,
            root=site.root,
            audience=MAIN if site.agent == MAIN else f"{MAIN}/{site.agent}",
            borrowed=site.visiting is not None,
        )
        self.site = site
        self.index_path = site.path / index.NAME
        self._snapshot: ClaudeSnapshot | None = None
        self._loaded_from: object = None

    @cached_property
    def folder(self) -> EntryFolder:
        return EntryFolder(
            self.path,
            self.cache_dir / "topics",
            self._parse,
            wanted=is_topic,
            check_link=self.check_inside,
            descend=lambda name: not _is_hidden(name),
        )

    def check_inside(self, path: Path) -> None:
        self.user.check_inside(path, self.site.within)

    def load(
        self, touched: Collection[str] | None = None, progress: Progress | None = None
    ) -> ClaudeSnapshot:
        try:
            self.check_inside(self.path)
            return self._current(self.folder.scan(touched, progress))
        except Refusal as refusal:
            return self._unreadable(refusal.reason)
        except OSError as error:
            path = str(self.path)
            return self._unreadable(why("file.unreadable", path=path, cause=error.strerror))

    def recall(self) -> ClaudeSnapshot | None:
        try:
            self.check_inside(self.path)
        except Refusal:
            return None
        usable = self._snapshot is None and os.path.isdir(self.path)
        return self._current(True) if usable and self.folder.recall() else None

    def watched(self) -> Sequence[Path]:
        below = {os.path.dirname(name) for name in self.folder.entries if "/" in name}
        folders = [self.path, *(self.path / name for name in sorted(below))]
        if self.site.agent == MAIN and self.root:
            # Where settings change, and where a subagent's first store appears.
            own, config = self.root / ".claude", config_folder(self.env)
            folders += [own, *(own / name for name in SUBAGENT_FOLDERS), config / "agent-memory"]
        return folders

    def fields(self, snapshot: ClaudeSnapshot, entry: Entry | None = None) -> Sequence[Field]:
        if entry and is_note(entry):
            return (
                Field("title", "line", "", required=bool(entry.title), limit=_MAX_LINE),
                Field("body", "text", "", required=True, limit=_MAX_BODY, unit="bytes"),
            )
        kinds = tuple(dict.fromkeys((*_KINDS, entry.kind))) if entry else _KINDS
        return (
            Field("title", "line", "", required=entry is not None, limit=_MAX_LINE),
            Field("hook", "line", "", limit=_MAX_LINE),
            Field("body", "text", "", limit=_MAX_BODY, unit="bytes"),
            Field("kind", "choice", _DEFAULT_KIND, choices=kinds),
            Field("name", "line", "", limit=_MAX_LINE),
        )

    def adapt(self, draft: Draft) -> Draft:
        kind = _DEFAULT_KIND if draft.kind in ("", notes.KIND) else draft.kind
        return replace(
            draft, title=draft.title.strip() or first_line(draft.body.strip()), kind=kind
        )

    def verbs(self, snapshot: ClaudeSnapshot, entry: Entry) -> Sequence[str]:
        if snapshot.index.fault:
            return ()
        if is_note(entry):
            return (PIN, RETIRE, PROMOTE, EXTRACT)
        linked = any(line.removable(entry.id) for line in snapshot.index.naming(entry.id))
        return (PIN, RETIRE if linked else RESTORE, PROMOTE)

    def select(self, snapshot: ClaudeSnapshot, ask: Ask) -> Selection:
        return select(snapshot, ask)

    def edit(self, snapshot: ClaudeSnapshot, now: int) -> Editor[ClaudeSnapshot]:
        return ClaudeEditor(self, snapshot, now)

    def ranked(self, snapshot: ClaudeSnapshot) -> Sequence[Entry]:
        return list(snapshot.entries.values())

    def settings(self, snapshot: ClaudeSnapshot) -> Sequence[Setting]:
        return snapshot.settings.listed

    def check(self, snapshot: ClaudeSnapshot, ask: Ask) -> Sequence[Diagnosis]:
        return check(self, snapshot, ask)

    def instruction_files(self) -> Sequence[Path]:
        return instruction_files(self.env, self.user, self.root)

    def index_of(
        self, text: str | None, time: int, topics: Mapping[str, Entry], fault: Reason | None = None
    ) -> Index:
        return Index(text, time, Names(self.path, topics), fault)

    def _parse(self, name: str, data: bytes, status: os.stat_result) -> Entry:
        path, time = self.folder.path(name), status.st_mtime_ns // 1_000_000
        return parse(markdown_text(data, path), path, self.key, name.removesuffix(".md"), time)

    def _read_index(self) -> _IndexFile:
        path = self.index_path
        try:
            self.check_inside(path)
            data = files.read_bytes(path, index.MAX_BYTES)
            text = None if data is None else markdown_text(data, str(path))
            if text is not None and text.count("\n") > index.MAX_LINES:
                raise Refusal("claude.index-too-long", path=str(path), limit=index.MAX_LINES)
            return _IndexFile(text, 0 if text is None else os.stat(path).st_mtime_ns // 1_000_000)
        except Refusal as refusal:
            return _IndexFile(problem=refusal.problem(path))
        except FileNotFoundError:
            return _IndexFile()

    def _current(self, changed: bool) -> ClaudeSnapshot:
        old, file = self._snapshot, self._read_index()
        settings = read_settings(self.env, self.user, self.root or self.site.visiting)
        exists = os.path.isdir(self.path)
        if old and not changed and self._loaded_from == (file, settings, exists):
            return old
        topics = {topic.id: topic for topic in self.folder.entries.values()}
        fault = file.problem.reason if file.problem else None
        if old and not fault and not old.index.fault and _has_same_index(old, file, topics):
            parsed = old.index
        else:
            parsed = self.index_of(file.text, file.time, topics, fault)
        entries = join(topics, parsed, self.key, self.index_path, old)
        problems = [*self.folder.problems.values(), *([file.problem] if file.problem else ())]
        self._loaded_from = file, settings, exists
        self._snapshot = ClaudeSnapshot(
            entries=entries,
            problems=tuple(sorted(problems, key=lambda problem: problem.path)),
            exists=exists,
            topics=topics,
            index=parsed,
            settings=settings,
        )
        return self._snapshot

    def _unreadable(self, reason: Reason) -> ClaudeSnapshot:
        if self._snapshot is None or self._snapshot.unreadable != reason:
            self._loaded_from = None
            self._snapshot = ClaudeSnapshot(
                problems=(Problem(str(self.path), reason),),
                unreadable=reason,
                topics={},
                index=self.index_of(None, 0, {}, reason),
                settings=read_settings(self.env, self.user, self.root),
            )
        return self._snapshot


def _has_same_index(old: ClaudeSnapshot, file: _IndexFile, topics: Mapping[str, Entry]) -> bool:
    same_file = (old.index.text, old.index.time) == (file.text, file.time)
    return same_file and old.topics.keys() == topics.keys()


def is_note(entry: Entry) -> bool:
    return os.path.basename(entry.path) == index.NAME and "name" not in entry.extra


def is_topic(name: str) -> bool:
    return is_markdown(name) and name != index.NAME and not _is_hidden(name)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or "/." in name
