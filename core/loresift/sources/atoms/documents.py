"""The repository's Markdown as a source, so that our one search can index it. It is read-only."""

import os
import threading
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NoReturn

from loresift.entry import Entry
from loresift.env import Env
from loresift.fields import Field
from loresift.reason import Problem, Refusal, why
from loresift.selection import Ask, Explanation, Selection
from loresift.sources.atoms import markdown
from loresift.sources.base import Snapshot, Source, Traits
from loresift.storage import files
from loresift.storage.folder import EntryFolder, Progress
from loresift.storage.settings import UserSettings

MAX_DOCUMENTS = 5_000
MAX_DOCUMENT_BYTES = 512 << 10
SKIPPED_FOLDERS = frozenset(
    {".git", "node_modules", ".dsh-memory", "dist", "build", "Library", "Temp", "obj"}
    | {".idea", ".vscode"}
)
_FOLDER = "docs"
_AT_ROOT = ("README.md", "CHANGELOG.md", "AGENTS.md")


class DocumentSource(Source[Snapshot]):
    format = "docs"
    traits = Traits(markdown.STATUSES)

    def __init__(self, env: Env, user: UserSettings, root: Path) -> None:
        super().__init__(env, user, name="docs", path=root, project=str(root), root=root)
        self._folder = EntryFolder(
            root,
            self.cache_dir / "documents",
            self.parse,
            wanted=self._is_wanted,
            check_link=_refuse_link,
            descend=_is_searched,
        )
        self._room = 0
        self._left_out: set[str] = set()
        self._loading = threading.Lock()  # a search, the doctor and the baseline all load it
        self._snapshot: Snapshot | None = None

    def load(
        self, touched: Collection[str] | None = None, progress: Progress | None = None
    ) -> Snapshot:
        with self._loading:
            return self._scan(touched, progress)

    def parse(self, name: str, data: bytes, status: os.stat_result) -> Entry:
        path = self._folder.path(name)
        if len(data) > MAX_DOCUMENT_BYTES:
            raise Refusal("file.too-large", path=path, size=len(data), limit=MAX_DOCUMENT_BYTES)
        time = status.st_mtime_ns // 1_000_000
        text = files.decode(data, path)
        return markdown.to_document(text, name, store=self.key, path=path, time=time)

    def watched(self) -> Sequence[Path]:
        return self.path, self.path / _FOLDER

    def fields(self, snapshot: Snapshot, entry: Entry | None = None) -> Sequence[Field]:
        return ()

    def verbs(self, snapshot: Snapshot, entry: Entry) -> Sequence[str]:
        return ()

    def ranked(self, snapshot: Snapshot) -> Sequence[Entry]:
        return list(snapshot.entries.values())

    def select(self, snapshot: Snapshot, ask: Ask) -> Selection:
        not_sent = Explanation(why("docs.not-injected"), 0)
        return Selection((), {}, "", 0, 0, "tokens", True, lambda _: not_sent)

    def edit(self, snapshot: Snapshot, now: int) -> NoReturn:
        raise Refusal("docs.read-only")

    def _scan(self, touched: Collection[str] | None, progress: Progress | None) -> Snapshot:
        self._folder.recall()
        self._room = MAX_DOCUMENTS - len(self._folder.entries)
        left_out_before, self._left_out = self._left_out, set()
        try:
            changed = self._folder.scan(touched, progress)
        except OSError as error:
            reason = why("file.unreadable", path=str(self.path), cause=error.strerror)
            return Snapshot(problems=(Problem(str(self.path), reason),), unreadable=reason)
        if self._snapshot is None or changed or self._left_out != left_out_before:
            problems = [p for p in self._folder.problems.values() if p.reason.code != "docs.link"]
            if self._left_out:
                too_many = why("docs.too-many", count=len(self._left_out), limit=MAX_DOCUMENTS)
                problems.append(Problem(str(self.path / _FOLDER), too_many))
            entries = dict(sorted(self._folder.entries.items(), key=lambda item: item[0].lower()))
            self._snapshot = Snapshot(entries=entries, problems=tuple(problems))
        return self._snapshot

    def _is_wanted(self, name: str) -> bool:
        if "/" not in name or not name.lower().endswith(".md"):
            return name in _AT_ROOT
        if name not in self._folder.entries:
            self._room -= 1
            if self._room < 0:
                self._left_out.add(name)
        return name not in self._left_out


def _is_searched(folder: str) -> bool:
    parent, _, name = folder.rpartition("/")
    return name not in SKIPPED_FOLDERS if parent else name == _FOLDER


def _refuse_link(link: Path) -> None:
    raise Refusal("docs.link", path=str(link))
