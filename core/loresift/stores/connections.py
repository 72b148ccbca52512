"""Which agent hosts the user has connected to which project. It is kept in their settings."""

import os
from collections.abc import Mapping
from pathlib import Path

from loresift.selection import HOST_CAPS
from loresift.sources.base import AnySource
from loresift.sources.dsh import plugin_row
from loresift.storage.settings import UserSettings

_TABLE = "connected"


def connections(user: UserSettings, root: Path) -> Mapping[str, str]:
    """The format that each connected host is served, tightest host first."""
    projects = user.table(_TABLE)
    # Hosts report the real folder, whichever link the user reached it by.
    table = projects.get(os.path.realpath(root)) if projects else None
    if not isinstance(table, dict):
        return {}
    return {host: table[host] for host in HOST_CAPS if isinstance(table.get(host), str)}


def connected_roots(user: UserSettings) -> list[Path]:
    return [Path(root) for root in user.table(_TABLE) if connections(user, Path(root))]


def connected_root(user: UserSettings, start: Path) -> Path | None:
    """The connected project around `start`. A repository cloned inside one is not part of it."""
    for folder in (start, *start.parents):
        if connections(user, folder):
            return folder
        if os.path.lexists(folder / ".git"):
            break
    return None


def set_connection(user: UserSettings, root: Path, host: str, format: str | None) -> None:
    project = os.path.realpath(root)
    if format is None and connections(user, root).keys() <= {host}:
        user.save([_TABLE], {project: None})
    else:
        user.save([_TABLE, project], {host: format})


def left_to_plugin(source: AnySource, host: str) -> bool:
    """Whether the host's own plugin already injects this store."""
    plugin = source.traits.plugin
    return host == "dsh" and plugin is not None and plugin_row(source.env, plugin).enabled


def served_hosts(source: AnySource) -> list[str]:
    """The hosts that loresift injects this store for, tightest first."""
    if source.root is None or not source.traits.servable:
        return []
    return [
        host
        for host, format in connections(source.user, source.root).items()
        if format == source.format and not left_to_plugin(source, host)
    ]
