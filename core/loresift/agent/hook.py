"""Answers a host's hook. Whatever goes wrong, the agent goes on and the log says why."""

import json
import os
import threading
from collections.abc import Callable
from typing import BinaryIO

from loresift.agent.baseline import with_baseline
from loresift.agent.event import MAX_INPUT_BYTES, Event, parse_event
from loresift.agent.injection import next_block
from loresift.agent.log import Aborted, Log, Run
from loresift.agent.options import read_options, read_route
from loresift.agent.scratch import Scratch
from loresift.agent.served import Served, find_connection, serve
from loresift.agent.sessions import Session, Sessions
from loresift.env import Env
from loresift.reason import Refusal
from loresift.sources.sanitize import prompt_json
from loresift.storage.settings import UserSettings
from loresift.stores.connections import left_to_plugin
lazy from loresift.agent.turns import end_turn, hear, pass_summary

DEADLINE_SECONDS = 10

_EMPTIED = ("clear", "compact")
"""The reasons for a SessionStart after which the context holds no block."""


class Hook:
    """One call. Without a `host`, it serves the project's tightest one."""

    def __init__(self, env: Env, host: str | None) -> None:
        self._env = env
        self._log = Log.of_user(env)
        self._run = Run(env.clock(), "hook", host=host)

    def main(self, stdin: BinaryIO, stdout: BinaryIO) -> None:
        """As a whole process, which ends at the deadline even if input or a disk hangs."""
        watchdog = threading.Timer(DEADLINE_SECONDS, self._give_up)
        watchdog.daemon = True
        watchdog.start()
        stdout.write(self.answer(stdin.read(MAX_INPUT_BYTES + 1)).encode())
        stdout.flush()
        watchdog.cancel()

    def answer(self, data: bytes) -> str:
        """JSON for the host, or nothing."""
        try:
            return self._answer(parse_event(data))
        except Exception as error:
            self._record(error)
            return ""

    def _record(self, error: Exception) -> None:
        self._run.abort(error)
        self._log.add(self._run)

    def _give_up(self) -> None:
        self._record(Aborted("timeout"))
        os._exit(0)

    def _answer(self, event: Event) -> str:
        handle = _HANDLERS.get(event.hook_event_name)
        user = UserSettings(self._env)
        if problem := user.problem:
            raise Refusal.because(problem.reason)
        connection = find_connection(user, event.cwd, self._run.host)
        if handle is None or connection is None:
            return ""
        self._run.host, self._run.session = connection.host, event.session
        served = serve(self._env, connection.root, connection.format)
        self._log = Log.of_store(served.store)
        if left_to_plugin(served.store.source, connection.host):
            return ""
        if reason := served.store.snapshot.unreadable:
            self._record(Refusal.because(reason))
        call = _Call(served, event, connection.host)
        text = handle(call)
        reply: dict[str, object] = {}
        if text:
            context = {"hookEventName": event.hook_event_name, "additionalContext": text}
            reply["hookSpecificOutput"] = context
        if event.takes_introduction and (introduction := call.introduce()):
            reply["introduction"] = introduction
        try:
            call.save()
        except OSError as error:  # a block sent twice does less harm than none
            self._record(error)
        return json.dumps(reply) + "\n" if reply else ""


class _Call:
    """One event of one session, in a connected project."""

    def __init__(self, served: Served, event: Event, host: str) -> None:
        self._served, self._store, self._event = served, served.store, event
        self._now = served.project.env.clock()
        self._options = read_options(served.store)
        self._has_model = read_route(served.project.user) is not None
        self._sessions, self._scratch = Sessions(served.store), Scratch(served.store)
        known = self._sessions.get(event.session)
        if known is None:
            self._sessions.make_room()
            self._scratch.sweep()
        self._session = known or Session(event.session, host)
        self._session.host, self._session.active = host, self._now

    def start(self) -> str:
        session, source = self._session, self._event.source
        if source in _EMPTIED:
            session.empty_context()
        if source != "compact":
            session.state = "idle"
        if source == "clear":
            session.sent = session.request = session.picked = None
        return self._blocks(None)

    def prompt(self) -> str:
        session, prompt = self._session, self._event.prompt
        if prompt and prompt in (session.sent and session.sent.text, session.briefing):
            return ""  # DSH's hook bridge passes injected text back as a prompt
        session.state = "working"
        session.turns += 1
        if self._has_model and self._options.reads_turns and not self._event.agent_id:
            hear(session, "user", prompt, self._options)
        return self._blocks(prompt) or self._reminder()

    def stop(self) -> str:
        if self._options.reads_turns and not self._event.agent_id:
            end_turn(self._served, self._session, self._event, self._options)
        self._session.state = "idle"
        return ""

    def compacted(self) -> str:
        if self._session.host == "dsh":
            # Its SessionStart comes with the next step, and so never if DSH exits before that.
            self._session.empty_context()
        if self._options.reads_summaries and not self._event.agent_id:
            pass_summary(self._served, self._session, self._event.compact_summary)
        return ""

    def end(self) -> str:
        self._scratch.end(self._session.id)
        self._session.state, self._session.unread = "ended", ()
        return ""

    def introduce(self) -> str:
        if self._session.introduced or not self._options.tool_enabled:
            return ""
        self._session.introduced = True
        arguments = {"project": str(self._served.root), "session": self._session.id}
        return "In this session, the loresift memory tools take these arguments: " + prompt_json(
            arguments
        )

    def save(self) -> None:
        self._sessions.save(self._session)

    def _blocks(self, prompt: str | None) -> str:
        block = next_block(self._store, self._session, self._now, prompt)
        return with_baseline(self._store, self._session, self._now, block)

    def _reminder(self) -> str:
        """It rides on a prompt that needs no block, as text after a turn would prolong it."""
        session, options = self._session, self._options
        due = 0 < options.remind_every <= session.turns - session.reminded
        if not due or (self._has_model and options.reads_turns) or not options.tool_enabled:
            return ""
        session.reminded = session.turns
        return (
            "Lessons, decisions and rules that will still matter in later sessions can be "
            f"recorded with the `{options.tool_name}` tool."
        )


_HANDLERS: dict[str, Callable[[_Call], str]] = {
    "SessionStart": _Call.start,
    "UserPromptSubmit": _Call.prompt,
    "Stop": _Call.stop,
    "PostCompact": _Call.compacted,
    "SessionEnd": _Call.end,
}
