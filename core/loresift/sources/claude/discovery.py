"""Finding Claude Code stores: a project's, a folder's, and every one on this machine."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from loresift.env import Env
from loresift.reason import Refusal
from loresift.sources.base import AnySource, Format, find_root
from loresift.sources.claude import index
from loresift.sources.claude.projects import ProjectFolders, main_checkout, subfolders
from loresift.sources.claude.settings import config_folder, read_settings
from loresift.sources.claude.source import MAIN, SUBAGENT_FOLDERS, ClaudeSource, Site
from loresift.storage.settings import UserSettings

_COMMITTED = (".claude/memory", ".claude-memory", "docs/memory", ".memory")
_PROJECT_MARKERS = (".git", ".claude", ".dsh", "package.json", "pyproject.toml", "Cargo.toml")
_MOST_LOOKED_AT = 500


class ClaudeFormat(Format):
    def discover(self, env: Env, user: UserSettings, start: Path) -> Sequence[AnySource]:
        root = find_root(start) or start
        project = str(main_checkout(root))
        main = _main_site(env, user, root, project)
        committed = [
            Site(MAIN, path, project, root, root, "project" if position == 0 else path.name)
            for position, path in enumerate(filter(_has_index, (root / n for n in _COMMITTED)))
        ]
        mains = [main, *committed] if os.path.isdir(main.path) else [*committed, main]
        subagents = _subagent_sites(user, root, project)
        return _sources(env, user, [*mains, *subagents, *_user_sites(env, root)])

    def open_folder(self, env: Env, user: UserSettings, folder: Path) -> Sequence[AnySource]:
        if _is_store(folder):
            stores = [folder]
        elif folder.parent.name == "projects" and _has_index(folder / "memory"):
            stores = [] if _is_project(folder) else [folder / "memory"]
        else:
            stores = _stores_in(folder)
        return _sources(env, user, [_opened_site(env, store, folder) for store in stores])

    def known(self, env: Env, user: UserSettings) -> Sequence[AnySource]:
        folders = ProjectFolders(env)
        sites = [
            _default_site(folders, store)
            for store in folders.stores()
            if next(store.glob("*.md"), None)  # every project gets the folder, used or not
        ]
        sources: list[AnySource] = [ClaudeSource(env, user, site) for site in sites]
        return sources + _sources(env, user, list(_user_sites(env, None)))


def _sources(env: Env, user: UserSettings, sites: Sequence[Site]) -> list[AnySource]:
    """One for each folder. Of those with one name, all but the first add their scope to it."""
    unique: dict[str, Site] = {}
    for site in sites:
        unique.setdefault(os.path.realpath(site.path), site)
    seen: Counter[str] = Counter()
    sources: list[AnySource] = []
    for site in unique.values():
        suffix = f"@{site.scope}" if seen[site.agent] else ""
        seen[site.agent] += 1
        sources.append(ClaudeSource(env, user, site, site.agent + suffix))
    return sources


def _main_site(env: Env, user: UserSettings, root: Path, project: str) -> Site:
    settings = read_settings(env, user, root)
    path = settings.directory or ProjectFolders(env).store_of(Path(project))
    within = root if settings.directory and settings.from_repository else path
    return Site(MAIN, path, project, root, within, "user")


def _subagent_sites(user: UserSettings, root: Path, project: str) -> Iterator[Site]:
    for name, scope in SUBAGENT_FOLDERS.items():
        folder = root / ".claude" / name
        if not os.path.isdir(folder):
            continue
        try:
            user.check_inside(folder, root)
            stores = _visible(folder)
        except Refusal:
            stores = [folder]  # which, once loaded, says how to approve the link
        yield from (Site(store.name, store, project, root, root, scope) for store in stores)


def _user_sites(env: Env, root: Path | None) -> Iterator[Site]:
    config = config_folder(env)
    for store in _visible(config / "agent-memory"):
        yield Site(store.name, store, str(config), None, store, "user", visiting=root)


def _default_site(folders: ProjectFolders, store: Path) -> Site:
    project = folders.project_of(store)
    root = Path(project) if project and os.path.isdir(project) else None
    return Site(MAIN, store, project or store.parent.name, root, store, "user", gone=root is None)


def _opened_site(env: Env, store: Path, opened: Path) -> Site:
    folders = ProjectFolders(env)
    if store.parent.parent == folders.path:
        return _default_site(folders, store)
    site = Site(store.name, store, str(store.parent), None, opened, "user")
    if store.parent.name in SUBAGENT_FOLDERS:
        if store.parts[-3:-2] != (".claude",) or store.parents[1] == config_folder(env):
            return replace(site, within=store)
        root = store.parents[2]
        return replace(site, project=str(root), root=root, within=root)
    for name in _COMMITTED:
        if store.match(name) and _is_project(root := store.parents[name.count("/")]):
            return replace(site, agent=MAIN, project=str(root), root=root, within=root)
    if store.name != "memory" and (store != opened or _stores_in(store.parent)):
        return site
    return replace(site, agent=MAIN, project=str(store))


def _stores_in(folder: Path) -> list[Path]:
    """A folder of stores holds little else; a project that has one among its folders is none."""
    if _is_project(folder):
        return []
    inside = _visible(folder, _MOST_LOOKED_AT)
    stores = list(filter(_is_store, inside))
    return list(filter(_is_store, _visible(folder))) if 2 * len(stores) > len(inside) else []


def _is_store(folder: Path) -> bool:
    if folder.parent.name in SUBAGENT_FOLDERS or folder.match(".claude/projects/*/memory"):
        return True
    return _has_index(folder) and not _is_project(folder)


def _has_index(folder: Path) -> bool:
    return os.path.lexists(folder / index.NAME)


def _is_project(folder: Path) -> bool:
    return any(os.path.lexists(folder / marker) for marker in _PROJECT_MARKERS)


def _visible(folder: Path, most: int | None = None) -> list[Path]:
    return [path for path in subfolders(folder, most) if not path.name.startswith(".")]
