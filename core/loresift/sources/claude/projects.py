"""Claude Code's folder for each project: from a project to its folder, and back."""

import contextlib
import json
import os
import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from loresift.env import Env
from loresift.reason import Refusal
from loresift.sources.claude.settings import config_folder, read_object
from loresift.storage import files
from loresift.units import utf16_size

_LONGEST_NAME = 200
_TRANSCRIPTS_TRIED = 3
_TRANSCRIPT_START = 64 << 10
_CWD = re.compile(rb'"cwd":\s*("(?:[^"\\]|\\.)*+")')


def encode(path: str | Path) -> str:
    text = normalize("NFC", str(path))
    return re.sub("[^A-Za-z0-9]", lambda found: "-" * utf16_size(found[0]), text)


def subfolders(folder: Path, most: int | None = None) -> list[Path]:
    """None, if the folder can't be listed. `most` bounds how much of it is looked at."""
    try:
        with os.scandir(folder) as listing:
            return sorted(Path(item.path) for item in islice(listing, most) if os.path.isdir(item))
    except OSError:
        return []


def main_checkout(root: Path) -> Path:
    """The repository that a worktree belongs to. Any other folder is its own."""
    if os.path.isfile(root / ".git"):
        with contextlib.suppress(Refusal, ValueError):
            own = root / (files.read_text(root / ".git") or "").removeprefix("gitdir:").strip()
            if shared := files.read_text(own / "commondir"):
                common = Path(os.path.realpath(own / shared.strip()))
                return common.parent if common.name == ".git" else common
    return root


class ProjectFolders:
    def __init__(self, env: Env) -> None:
        self._env = env
        self.path = config_folder(env) / "projects"
        self._named_subfolders = cache(_named_subfolders)

    def store_of(self, project: Path) -> Path:
        """Where the project's main store is by default, or will be."""
        variables = self._env.variables
        chosen = variables.get("CLAUDE_CODE_PROJECT_DIR_NAME", "")
        if variables.get("CLAUDE_CONFIG_DIR") and re.fullmatch(r"[\w-]{1,64}", chosen, re.A):
            return self.path / chosen / "memory"
        spellings = dict.fromkeys((os.path.realpath(project), str(project)))
        stores = [self._folder(spelling) / "memory" for spelling in spellings]
        return next(filter(os.path.isdir, stores), stores[0])

    def stores(self, wanted: Callable[[str], bool] | None = None) -> list[Path]:
        """`wanted` picks them by their projects' folder names."""
        try:
            names = sorted(filter(wanted, os.listdir(self.path)))
        except OSError:
            return []
        return list(filter(os.path.isdir, (self.path / name / "memory" for name in names)))

    def project_of(self, store: Path) -> str | None:
        """The path that a folder was named after. The name alone doesn't give it back."""
        folder = store.parent
        recorded = (path for path in self._recorded(folder) if _is_named(folder.name, path))
        return next(recorded, None) or self._search(folder.name)

    def _folder(self, project: str) -> Path:
        name = encode(project)
        if len(name) <= _LONGEST_NAME:
            return self.path / name
        # The hash that follows a cut name is not documented.
        alike = [folder for folder in subfolders(self.path) if _is_named(folder.name, project)]
        fitting = (
            folder
            for folder in alike
            if next(_transcript_folders(folder), project).startswith(project)
        )
        return next(fitting, self.path / name[:_LONGEST_NAME])

    def _search(self, name: str) -> str | None:
        """An existing folder whose path gives this name."""
        drive = re.match("([A-Za-z])--", name)
        if not drive and not name.startswith("-"):
            return None
        pending = [Path(f"{drive[1]}:/" if drive else "/")]
        while pending:
            for full, folder in self._named_subfolders(pending.pop()):
                if _stands_for(name, full):
                    return str(folder)
                if name.startswith(full + "-"):
                    pending.append(folder)
        return None

    def _recorded(self, folder: Path) -> Iterator[str]:
        for start in _transcript_folders(folder):
            yield start
            yield from map(str, Path(start).parents)
        if path := self._opened.get(folder.name[:_LONGEST_NAME]):
            yield path

    @cached_property
    def _opened(self) -> dict[str, str]:
        """The projects in Claude Code's own list, by their folders' names."""
        env = self._env
        folder = config_folder(env) if env.variables.get("CLAUDE_CONFIG_DIR") else env.home
        try:
            paths = read_object(folder / ".claude.json", files.MAX_STORE_BYTES).get("projects")
        except Refusal:
            return {}
        return {encode(p)[:_LONGEST_NAME]: p for p in (paths if isinstance(paths, dict) else ())}


def _is_named(name: str, path: str) -> bool:
    return _stands_for(name, encode(path))


def _stands_for(name: str, full: str) -> bool:
    return name == full or (len(full) > _LONGEST_NAME and name.startswith(full[:_LONGEST_NAME]))


def _transcript_folders(folder: Path) -> Iterator[str]:
    """The working folders of a few of the project's sessions."""
    for transcript in islice(filter(os.path.isfile, folder.glob("*.jsonl")), _TRANSCRIPTS_TRIED):
        with contextlib.suppress(OSError, ValueError), transcript.open("rb") as file:
            if found := _CWD.search(file.read(_TRANSCRIPT_START)):
                yield json.loads(found[1])


def _named_subfolders(folder: Path) -> list[tuple[str, Path]]:
    return [(encode(path), path) for path in subfolders(folder)]
