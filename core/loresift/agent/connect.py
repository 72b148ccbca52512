"""Connecting a host to a project, and taking it out again. Both are safe to repeat."""

import contextlib
from pathlib import Path

from msgspec import Struct

from loresift.agent.hosts import claude, codex, dsh
from loresift.agent.hosts.setup import Setup
from loresift.agent.served import serve
from loresift.env import Env
from loresift.reason import Reason, Refusal, why
from loresift.sources import DEFAULT_FORMAT
from loresift.storage.files import FileWrite
from loresift.storage.landing import Landing, Raced
from loresift.storage.settings import UserSettings
from loresift.stores.connections import connected_roots, connections, left_to_plugin, set_connection

_WRITES = {"dsh": dsh.writes, "claude": claude.writes, "codex": codex.writes}
_SHARED_BY_PROJECTS = ("dsh",)
"""Hosts whose settings lie in the user's home, not in the project."""


class Connecting(Struct, frozen=True):
    """What connecting or disconnecting would change."""

    user: UserSettings
    root: Path
    host: str
    format: str | None
    """What the host is served afterwards. None disconnects it."""
    writes: tuple[FileWrite, ...]
    notes: tuple[Reason, ...]

    @property
    def changes_anything(self) -> bool:
        return bool(self.writes) or connections(self.user, self.root).get(self.host) != self.format

    def apply(self) -> None:
        try:
            Landing(self.writes).land()
        except Raced:
            raise Refusal("connect.raced") from None
        except OSError as error:
            raise Refusal("write.failed", path=str(error.filename), cause=error.strerror) from None
        set_connection(self.user, self.root, self.host, self.format)
        for write in self.writes:
            if write.after is None and write.path.parent.parent == self.root:
                with contextlib.suppress(OSError):
                    write.path.parent.rmdir()


def plan_connection(
    env: Env,
    start: str | Path,
    host: str,
    program: str,
    format: str | None,
    *,
    remove: bool,
    on_path: bool = False,
) -> Connecting:
    """Without a `format`, a connected host keeps the one that it has."""
    user = UserSettings(env)
    if problem := user.problem:
        raise Refusal.because(problem.reason)
    root = serve(env, start, format or DEFAULT_FORMAT).root
    served = connections(user, root).get(host)
    format = None if remove else format or served or DEFAULT_FORMAT
    notes = []
    if format and left_to_plugin(source := serve(env, root, format).store.source, host):
        notes.append(why("connect.left-to-plugin", plugin=source.traits.plugin))
    writes = _WRITES[host](Setup(env, root, host, program, on_path, remove, served is not None))
    if host not in _SHARED_BY_PROJECTS:
        if not (remove or on_path):
            notes.append(why("connect.own-path"))
    elif remove and (others := _other_projects(user, root, host)):
        writes = []
        notes.append(why("connect.still-used", projects=others))
    changed = tuple(write for write in writes if write.before != write.after)
    return Connecting(user, root, host, format, changed, tuple(notes))


def _other_projects(user: UserSettings, root: Path, host: str) -> list[str]:
    others = (other for other in connected_roots(user) if other != root.resolve())
    return [str(other) for other in others if host in connections(user, other) and other.is_dir()]
