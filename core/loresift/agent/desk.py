"""Takes an agent's tool calls: finds the project and the session of each, and words refusals."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from loresift.agent.scratch import Scratch
from loresift.agent.served import Served, find_connection, serve
from loresift.agent.sessions import Sessions
from loresift.agent.tools import tools_for
from loresift.agent.tools.base import Answer, Call, Tool, safe
from loresift.entry import Entry, Key
from loresift.env import Env
from loresift.project import Project
from loresift.reason import Reason, Refusal, why
from loresift.sources import DEFAULT_FORMAT
from loresift.sources.sanitize import prompt_json
from loresift.storage.settings import UserSettings
from loresift.stores.connections import connected_roots, connections
from loresift.units import HOUR, well_formed

_MAX_SESSION_ID = 200
_MAX_SHOWN = 5_000


class Desk:
    """Constructing one writes nothing, as hosts start a server just to probe it."""

    def __init__(
        self,
        env: Env,
        start: Path,
        say: Callable[[Reason], str],
        *,
        host: str | None = None,
        format: str | None = None,
        store: str | None = None,
    ) -> None:
        """With a `host`, only its connected projects are served, wherever it was started."""
        self.say = say
        self.shown: dict[tuple[str | None, Key], Entry] = {}
        """The version of each entry that each session last saw."""
        self._env, self._user, self._start = env, UserSettings(env), start
        self._host, self._format, self._store = host, format, store
        self._loaded: dict[tuple[Path, str], Served] = {}
        self._everything: Project | None = None
        self._busy = threading.Lock()
        self._own_session = None if host else f"mcp-{os.urandom(4).hex()}"
        """A client without hooks has no other session than this server's life."""

    def tools(self) -> list[Tool[Any]]:
        with self._busy:
            every = [self._started(), *self._elsewhere()]
            tools = (tool for served in reversed(every) for tool in tools_for(served))
            return list({tool.name: tool for tool in tools}.values())

    def call(self, name: str, given: dict[str, Any], thread: str | None) -> tuple[str, bool]:
        """The answer as JSON, and whether it is a refusal. `thread` is the host's own word."""
        with self._busy:
            call = None
            try:
                served = self._target(str(given.get("project") or ""))
                tools = {tool.name: tool for tool in tools_for(served)}
                if name not in tools:
                    raise Refusal("tool.unknown", name=name, choices=tuple(tools))
                arguments = tools[name].parse(given)
                call = Call(self, served, self._session(served, arguments.session or thread))
                answer = tools[name].run(call, arguments)
            except Refusal as refusal:
                answer = self._refused(refusal.reason)
                if call and refusal.entry:
                    answer["entry"] = call.show(refusal.entry)
            except OSError as error:
                answer = self._refused(why("tool.failed", cause=str(error)))
            for key in list(self.shown)[:-_MAX_SHOWN]:
                del self.shown[key]
            return prompt_json(answer), "error" in answer

    def close(self) -> None:
        if self._own_session:
            for served in self._loaded.values():
                Scratch(served.store).end(self._own_session)

    def all_projects(self) -> Project:
        if self._everything is None:
            self._everything = Project(self._start, all_projects=True, env=self._env)
        self._everything.refresh()
        return self._everything

    def _refused(self, reason: Reason) -> Answer:
        return {"error": reason.code, "message": safe(self.say(reason))}

    def _started(self) -> Served:
        if connection := find_connection(self._user, self._start, self._host):
            return self._load(connection.root, self._format or connection.format, self._store)
        return self._load(self._start, self._format or DEFAULT_FORMAT, self._store)

    def _elsewhere(self) -> Iterator[Served]:
        """DSH has one server for all its projects: one of them for each format that it gets."""
        roots = connected_roots(self._user) if self._host == "dsh" else ()
        by_format = {
            connections(self._user, root).get("dsh"): root for root in roots if root.is_dir()
        }
        for format, root in by_format.items():
            if format and format != self._started().store.source.format:
                with contextlib.suppress(Refusal):
                    yield self._load(root, format, None)

    def _target(self, named: str) -> Served:
        if "\0" in named:
            raise Refusal("project.not-a-folder", path=named)
        folder = self._start / named
        connection = find_connection(self._user, folder, self._host)
        if connection or not self._host:
            started = self._started()
            root = started.root.resolve()
            if connection is None and folder.resolve() in (root, self._start.resolve()):
                return started
            if connection:
                same = connection.root == root
                return started if same else self._load(connection.root, connection.format, None)
        raise Refusal("tool.not-connected", path=str(folder))

    def _load(self, folder: Path, format: str, store: str | None) -> Served:
        if kept := self._loaded.get((folder, format)):
            kept.project.refresh()
            return Served(kept.project, kept.project.destination())
        served = self._loaded[folder, format] = serve(self._env, folder, format, store)
        return served

    def _session(self, served: Served, named: str | None) -> str | None:
        """Where the host doesn't say, the one session that is in the middle of a turn."""
        if named:
            return well_formed(named[:_MAX_SESSION_ID])
        sessions = Sessions(served.store)
        inherited = self._env.variables.get("CLAUDE_CODE_SESSION_ID")
        if inherited and self._host in (None, "claude"):
            # The variable goes stale after /clear, which ends the session that it names.
            known = sessions.get(inherited)
            if known and known.state == "working":
                return inherited
        else:
            inherited = None
        working = [
            session.id
            for session in sessions.recent()
            if session.state == "working"
            and self._host in (None, session.host)
            and self._env.clock() - session.active < 6 * HOUR
        ]
        if not working:
            return inherited or self._own_session
        return working[0] if len(working) == 1 else None
