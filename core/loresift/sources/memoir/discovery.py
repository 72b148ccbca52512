"""Which buckets belong to a project. The plugin opens one for each folder that it is run in."""

import os
from collections.abc import Sequence
from pathlib import Path

from loresift.env import Env
from loresift.sources.base import AnySource, Format, find_root
from loresift.sources.dsh import dsh_home, plugin_row
from loresift.sources.memoir import settings, view
from loresift.sources.memoir.document import project_key
from loresift.sources.memoir.source import MemoirSource
from loresift.sources.memoir.store_file import NAME, StoreFile, is_folder, store_file
from loresift.storage.settings import UserSettings


class MemoirFormat(Format):
    def discover(self, env: Env, user: UserSettings, start: Path) -> Sequence[AnySource]:
        file, settings_path = _locate(env)
        repository = find_root(start)
        root = repository or start
        inside = _inside(file, root, subfolders=repository is not None)
        chain = [folder for folder in (start, *start.parents) if folder.is_relative_to(root)]
        main = _main_project(inside, chain)
        folder = inside.pop(main, None) or Path(main)
        sources = [MemoirSource(env, user, file, settings_path, main, folder=folder, root=root)]
        for project, other in inside.items():
            name = f"memoir:{other.relative_to(root).as_posix() if other != folder else project}"
            sources.append(
                MemoirSource(
                    env,
                    user,
                    file,
                    settings_path,
                    project,
                    folder=other,
                    root=other,
                    name=name,
                    audience=name,
                    borrowed=True,
                )
            )
        return sources

    def open_folder(self, env: Env, user: UserSettings, folder: Path) -> Sequence[AnySource]:
        if not os.path.lexists(folder / NAME):
            return ()
        file, settings_path = _locate(env)
        in_use = os.path.realpath(file.path) == os.path.realpath(folder / NAME)
        if not in_use:
            if os.path.lexists(folder / ".git") or os.path.islink(folder / NAME):
                return ()
            file, settings_path = store_file(env, folder / NAME), folder / settings.NAME
        # A copy of a store must not rewrite the Markdown of the projects that it names.
        return _every_project(env, user, file, settings_path, views=in_use) or [
            MemoirSource(env, user, file, settings_path, str(folder), folder=None, root=None)
        ]

    def known(self, env: Env, user: UserSettings) -> Sequence[AnySource]:
        return _every_project(env, user, *_locate(env), views=True)


def _locate(env: Env) -> tuple[StoreFile, Path]:
    """The store and its settings, either of which the DSH profile may have moved."""
    config, home = plugin_row(env, settings.PLUGIN).config, dsh_home(env)

    def path(key: str, name: str) -> Path:
        moved = config.get(key)
        usable = isinstance(moved, str) and moved.strip() and "\0" not in moved
        return Path(os.path.abspath(str(moved))) if usable else home / name

    return store_file(env, path("storePath", NAME)), path("settingsPath", settings.NAME)


def _inside(file: StoreFile, root: Path, *, subfolders: bool) -> dict[str, Path]:
    """The stored projects in `root`, however they spell it, each with its folder as we spell it."""
    real_root = os.path.realpath(root)
    prefix, found = os.path.join(real_root, ""), {}
    for project, real in file.folders().items():
        if real == real_root:
            found[project] = root
        elif subfolders and real.startswith(prefix):
            folder = root / real.removeprefix(prefix)
            if find_root(folder) == root:
                found[project] = folder
    return found


def _main_project(inside: dict[str, Path], chain: Sequence[Path]) -> str:
    """The nearest folder with a bucket, else the nearest with the Markdown, else the root."""
    for folder in chain:
        if spellings := [project for project in inside if inside[project] == folder]:
            ours = project_key(str(folder))
            return max(spellings, key=lambda project: project_key(project) == ours)
    return str(next((f for f in chain if os.path.lexists(f / view.NAME)), chain[-1]))


def _every_project(
    env: Env, user: UserSettings, file: StoreFile, settings_path: Path, *, views: bool
) -> list[AnySource]:
    sources: list[AnySource] = []
    for project in file.folders():
        root = Path(project) if is_folder(project) else None
        folder = root if views else None
        sources.append(
            MemoirSource(env, user, file, settings_path, project, folder=folder, root=root)
        )
    return sources
