"""The store that a host is given in a folder."""

import os
from pathlib import Path

from msgspec import Struct

from loresift.env import Env
from loresift.project import Project, open_project
from loresift.reason import Refusal
from loresift.storage.settings import UserSettings
from loresift.stores.connections import connected_root, connections
from loresift.stores.store import Store


class Served(Struct, frozen=True):
    project: Project
    store: Store

    @property
    def root(self) -> Path:
        return self.store.source.root or self.project.start


class Connection(Struct, frozen=True):
    root: Path
    host: str
    format: str


def find_connection(user: UserSettings, folder: str | Path, host: str | None) -> Connection | None:
    """Without a `host`, that of the project's tightest one."""
    root = connected_root(user, Path(os.path.realpath(folder)))
    for name, format in connections(user, root).items() if root else ():
        if root and host in (None, name):
            return Connection(root, name, format)
    return None


def serve(env: Env, folder: str | Path, format: str, name: str | None = None) -> Served:
    """Load a project's store of one format, which need not exist yet."""
    project = open_project(folder, source=format, store=name, env=env)
    store = project.destination()
    if not store.source.traits.servable:
        raise Refusal("agent.not-servable", format=format)
    return Served(project, store)
