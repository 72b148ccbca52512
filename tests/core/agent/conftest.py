import contextlib
import json

import pytest

from hosts.loopback import Loopback
from loresift.agent import turns
from loresift.agent.hook import Hook
from loresift.agent.log import Log
from loresift.agent.worker import work
from loresift.stores.connections import set_connection


class Host:
    """An agent host that calls the hook in this process, in a project that is connected to it."""

    def __init__(self, world, name="claude", format="lore"):
        self.world, self.name, self.format = world, name, format
        set_connection(self.project().user, world.root, name, format)

    def project(self):
        return self.world.open(source=self.format)

    def call(self, event, session="s1", **fields):
        """The text that the hook injects."""
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.world.root)}
        answer = Hook(self.world.env, self.name).answer(json.dumps(payload | fields).encode())
        return answer and json.loads(answer)["hookSpecificOutput"]["additionalContext"]

    def prompt(self, text="Go on.", session="s1"):
        return self.call("UserPromptSubmit", session, prompt=text)

    def turn(self, prompt="How are refunds made? " * 6, reply="Through the ledger. " * 6):
        self.prompt(prompt)
        assert self.call("Stop", last_assistant_message=reply) == ""

    def runs(self):
        return Log.of_store(self.project().destination()).runs()

    def set(self, table, **values):
        self.project().user.save(table.split("."), values)


@pytest.fixture
def connect(world, monkeypatch):
    """Makes a `Host`, whose extraction is over when the hook returns."""
    monkeypatch.setattr(turns, "_detach", lambda _, handover: work(world.env, handover))
    return lambda *arguments, **options: Host(world, *arguments, **options)


@pytest.fixture
def host(connect):
    return connect()


@pytest.fixture
def model(world):
    """Names a model that gives these answers in turn, and then the last one again."""
    with contextlib.ExitStack() as servers:

        def serve(*answers, **settings):
            def answer(request):
                answers[min(len(server.requests), len(answers)) - 1](request)

            server = servers.enter_context(Loopback(answer))
            route = {"url": f"{server.url}/v1", "name": "small", **settings}
            world.open(source="lore").user.save(["model"], route)
            return server

        yield serve
