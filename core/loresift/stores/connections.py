"""Which agent hosts the user has connected to which project. It is kept in their settings."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from loresift.selection import HOST_CAPS
from loresift.sources.base import AnySource
from loresift.storage.settings import UserSettings

_TABLE = "connected"


def connections(user: UserSettings, root: Path) -> Mapping[str, str]:
    """The format that each connected host is served, tightest host first."""
    table = user.table(_TABLE, str(root))
    return {host: table[host] for host in HOST_CAPS if isinstance(table.get(host), str)}


def connected_roots(user: UserSettings) -> list[Path]:
    return [Path(root) for root in user.table(_TABLE) if connections(user, Path(root))]


def set_connection(user: UserSettings, root: Path, host: str, format: str | None) -> None:
    user.save([_TABLE, str(root)], {host: format})


def served_hosts(source: AnySource) -> list[str]:
    if source.root is None or not source.traits.servable:
        return []
    served = connections(source.user, source.root)
    return [host for host, format in served.items() if format == source.format]
