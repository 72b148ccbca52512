import json
import os
import shutil
import subprocess

import pytest
from mcp import Client, StdioServerParameters

from loresift.agent.desk import Desk
from loresift.agent.tools.lookup import MAX_ANSWER_BYTES
from loresift.change import SetRecord
from loresift.selection import HOST_CAPS
from loresift.stores.connections import set_connection
from loresift.units import utf16_size
from loresift_tui.wording import say
from support import LORESIFT, add, contents

TOKEN = "ghp_" + "r8Kq2Zx7Lm4Vb9Nc3Td6Wf1Yh5Js0Pa2Ue7G"
GUIDE = "# Payments\n\n## Refunds\n\nThey go through the ledger.\n\n## Fees\n\nNone.\n"
STATE, DOCS = "project_state", "project_docs"
BIG = {"recallBudget": 8_000, "recallLimit": 40}


@pytest.fixture
def tool(world):
    desk = Desk(world.env, world.root, say, format="atoms")

    def call(name, action, **arguments):
        text, refused = desk.call(name, {"action": action, **arguments}, None)
        assert refused == ("error" in json.loads(text))
        return json.loads(text)

    return call


async def test_the_sdks_client_drives_every_action(world):
    world.write("docs/payments.md", GUIDE)
    server = StdioServerParameters(
        command=LORESIFT, args=["mcp", "--source", "atoms"], cwd=world.root, env=dict(os.environ)
    )
    async with Client(server) as client:

        async def call(name, action, **arguments):
            result = await client.call_tool(name, {"action": action, **arguments})
            assert not result.is_error, result.content
            return json.loads(result.content[0].text)

        schemas = {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}
        assert list(schemas) == ["memory", STATE, DOCS]
        assert schemas[STATE]["properties"]["next"]["items"]["required"] == ["step"]
        assert "$ref" not in json.dumps(schemas)
        status = await call(STATE, "status")
        assert (status["started"], status["documents"]) == (False, {"current": 1})
        await call(STATE, "update", task={"title": "Refunds"}, next=[{"step": "API"}], revision=0)
        done = await call(STATE, "handoff", summary="Done", remove={"next": ["API"]}, revision=1)
        assert done == {"revision": 2, "changed": True}
        state = await call(STATE, "get")
        assert list(state["parts"]) == ["task", "progress"]
        assert state["handoff"]["is_the_progress"]
        (found,) = (await call(DOCS, "search", query="ledger"))["documents"]
        assert found["sections"] == ["Refunds"]
        read = await call(DOCS, "read", path=found["path"], section="Fees")
        assert read["text"] == "## Fees\n\nNone."
        assert (await call(DOCS, "check"))["findings"][0]["check"] == "docs.no-front-matter"
        proposed = (await call(DOCS, "propose", title="Fees", content="Charge 1%."))["proposed"]
        assert "Charge 1%." in (world.root / proposed).read_text(encoding="utf-8")
    assert {past.step.actor.kind for past in world.open().changes.history()} == {"agent"}


def test_only_a_store_with_state_has_the_tools(world):
    def names(start, **options):
        return [tool.name for tool in Desk(world.env, start, say, **options).tools()]

    assert names(world.root) == ["memory"]
    set_connection(world.open().user, world.root, "dsh", "atoms")
    assert names(world.home, host="dsh") == ["memory", STATE, DOCS]
    assert names(world.home, host="claude") == ["memory"]


def test_a_conflict_gives_the_current_state(world, tool):
    tool(STATE, "update", next=["Theirs"])
    before = contents(world.root)
    answer = tool(STATE, "update", next=["Mine"], revision=0)
    assert (answer["error"], answer["revision"]) == ("record.conflict", 1)
    assert answer["parts"] == {"next": [{"step": "Theirs"}]}
    assert contents(world.root) == before


def test_null_clears_nothing(tool):
    tool(STATE, "update", task={"title": "Refunds", "phase": "two"})
    tool(STATE, "update", task={"title": None, "phase": "", "status": "doing"}, progress=None)
    (task,) = tool(STATE, "get")["parts"]["task"]
    assert (task["title"], task["status"], task.get("phase")) == ("Refunds", "doing", None)
    tool(STATE, "update", clear=["task"])
    assert tool(STATE, "get")["parts"] == {}


@pytest.mark.parametrize(
    ("name", "action", "arguments", "code"),
    [
        (STATE, "update", {}, "tool.no-part"),
        (STATE, "update", {"plan": "x"}, "tool.arguments"),
        (STATE, "update", {"next": [3]}, "field.wrong-type"),
        (STATE, "update", {"clear": ["next"]}, "field.not-a-choice"),
        (STATE, "update", {"next": [{"step": "Go", "why": TOKEN}]}, "tool.secret"),
        (STATE, "handoff", {"summary": TOKEN}, "tool.secret"),
        (STATE, "handoff", {}, "field.empty"),
        (DOCS, "read", {"path": "../home/a.md"}, "docs.outside"),
        (DOCS, "read", {"path": "a\0.md"}, "docs.outside"),
        (DOCS, "read", {"path": ".env"}, "docs.not-markdown"),
        (DOCS, "propose", {"title": "T", "content": TOKEN}, "tool.secret"),
        (DOCS, "propose", {"title": "T", "content": "x", "path": "AGENTS.md"}, "docs.protected"),
    ],
)
def test_a_refusal_writes_nothing(world, tool, name, action, arguments, code):
    assert tool(name, action, **arguments)["error"] == code
    assert contents(world.root) == {}


def test_answers_are_bounded_and_masked(world, tool):
    world.write("docs/long.md", f"# Long\n\n{TOKEN}\n" + "word " * 20_000)
    read = tool(DOCS, "read", path="docs/long.md")
    assert TOKEN not in read["text"]
    assert len(read["text"]) < 9_000
    assert read["notes"]
    tool(STATE, "update", next=[f"Step {n} " * 40 for n in range(500)], invariants=["Kept"])
    state = tool(STATE, "get")
    assert len(json.dumps(state)) < MAX_ANSWER_BYTES
    assert state["left_out"]["next"] + len(state["parts"]["next"]) == 500
    assert state["parts"]["invariants"] == [{"text": "Kept"}]


def test_the_baseline_is_sent_at_the_start_and_after_a_change(connect, tool):
    host = connect("dsh", "atoms")
    assert host.call("SessionStart", "empty") == ""
    tool(STATE, "update", task="Partial refunds")
    add(host.project(), "Never edit generated code.", kind="constraint")
    first = host.call("SessionStart")
    assert first.index("Task: Partial refunds") < first.index("Never edit generated code.")
    assert host.prompt(first) == host.prompt() == ""
    tool(STATE, "update", next=["Add the form"])
    assert "Add the form" in host.prompt()
    assert host.prompt() == ""
    assert "Add the form" in host.call("SessionStart", source="compact")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_baseline_is_sent_again_when_git_has_moved(world, connect, tool):
    def git(*words):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        subprocess.run(["git", *identity, *words], cwd=world.root, check=True, capture_output=True)

    git("init", "-b", "main")
    git("commit", "--allow-empty", "-m", "First")
    host = connect("claude", "atoms")
    tool(STATE, "handoff", summary="The API is done.")
    assert ": fresh" in host.prompt()
    git("commit", "--allow-empty", "-m", "Second")
    assert "main has moved" in host.prompt()
    git("switch", "-c", "form")
    assert "the branch is now form" in host.prompt()
    assert host.prompt() == ""


def test_both_blocks_keep_within_the_hosts_cap(world, connect, tool):
    host = connect("claude", "atoms")
    project = host.project()
    project.apply([SetRecord(project.destination().key, "settings", BIG)]).or_raise()
    for n in range(30):
        add(project, f"Ledger rule {n}: " + f"ledger{n} " * 40, force=True)
    tool(STATE, "update", task="Refunds", invariants=["Cents are whole. " * 250])
    text = host.prompt("ledger rule")
    assert HOST_CAPS["claude"] // 2 < utf16_size(text) <= HOST_CAPS["claude"]


def test_unreadable_state_is_logged_and_the_rules_still_go(world, connect):
    host = connect("claude", "atoms")
    add(host.project(), "Never edit generated code.", kind="constraint")
    world.write(".dsh-memory/state/current.json", "{")
    assert "Never edit generated code." in host.call("SessionStart")
    assert host.runs()[0].failed
