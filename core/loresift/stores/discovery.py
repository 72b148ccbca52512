"""Which stores a path stands for."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from loresift.env import Env
from loresift.sources import FORMAT_NAMES, load_format
from loresift.sources.base import AnySource, find_root
from loresift.storage.settings import UserSettings
from loresift.stores.connections import connected_roots

type Scope = Literal["project", "folder", "all"]


class Found(Struct, frozen=True):
    scope: Scope
    root: Path
    sources: Sequence[AnySource]
    """Those that don't exist yet too: they may appear, or take a first entry."""


def find_stores(env: Env, user: UserSettings, start: Path, names: Sequence[str]) -> Found:
    """`start` is a store's own folder, a folder of stores, or anywhere in a project."""
    formats = [load_format(name) for name in names]
    if not os.path.isdir(start):
        return Found("folder", start, stores_left_by(env, user, start, names))
    if own := [source for format in formats for source in format.open_folder(env, user, start)]:
        return Found("folder", start, _unique(own))
    around = (source for format in formats for source in format.discover(env, user, start))
    return Found("project", find_root(start) or start, _unique(around))


def stores_left_by(
    env: Env, user: UserSettings, project: Path, names: Sequence[str]
) -> list[AnySource]:
    """Those of a project whose folder is gone, or is on another machine."""
    known = (source for name in names for source in load_format(name).known(env, user))
    return _unique(source for source in known if Path(os.path.abspath(source.project)) == project)


def find_all_stores(env: Env, user: UserSettings, start: Path, names: Sequence[str]) -> Found:
    """Every store of every project that an agent or loresift knows of."""
    known = [source for name in FORMAT_NAMES for source in load_format(name).known(env, user)]
    roots = {source.root for source in known if source.root} | {*connected_roots(user)}
    roots.add(find_root(start) or start)
    beside = [
        source
        for root in sorted(filter(os.path.isdir, roots))
        for name in names
        for source in load_format(name).discover(env, user, root)
    ]
    if os.path.isdir(start):
        known += (s for name in names for s in load_format(name).open_folder(env, user, start))
    sources = _unique(source for source in (*beside, *known) if source.format in names)
    return Found("all", start, sorted(sources, key=lambda source: source.project))


def _unique(sources: Iterable[AnySource]) -> list[AnySource]:
    by_key: dict[str, AnySource] = {}
    for source in sources:
        by_key.setdefault(source.key, source)
    return list(by_key.values())
