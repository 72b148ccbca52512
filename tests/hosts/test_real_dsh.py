"""The real DeepSeek Harness, headless, set up by `connect`, against a scripted model."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hosts.loopback import Loopback, completion, eventually
from loresift.agent.activity import last_extraction, reports
from loresift.agent.dsh_logs import logged_blocks

DSH = shutil.which("dsh", path=Path(sys.executable).parent) or shutil.which("dsh")
pytestmark = pytest.mark.skipif(not DSH, reason="DeepSeek Harness is not installed")

TOOL = "mcp__loresift__memory"
FACT = "This repository uses pnpm, and npm install breaks its lockfile."
RULE = "Refunds must go through the ledger service, never straight to the database."

# All that would reach beyond loopback, or call the model on its own.
_OFF = (
    *("session-telemetry-otel", "session-log-deepseek", "plugin-package-inventory-deepseek"),
    *("plugin-manager", "llm-deepseek-account", "llm-pi-ai", "session-title-llm", "web"),
    *("tool-web", "web-search-deepseek", "web-deepseek-api", "web-fetch-http"),
)
_SMALL_CONTEXT = (
    {
        "id": "llm-deepseek",
        "config": {"defaultContextWindow": 16000, "models": [], "maxTokens": 1000},
    },
    {"id": "compaction-basic", "config": {"headroomTokens": 1000, "maxTokens": 500}},
)


def says(text):
    return [({"type": "text", "text": ""}, {"type": "text_delta", "text": text})]


def calls(**arguments):
    block = {"type": "tool_use", "id": f"call_{os.urandom(4).hex()}", "name": TOOL, "input": {}}
    return [(block, {"type": "input_json_delta", "partial_json": json.dumps(arguments)})]


def stream(request, blocks):
    usage = {"input_tokens": 10, "output_tokens": 5}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "scripted"}
    events = [("message_start", {"message": {**message, "content": [], "usage": usage}})]
    for index, (block, delta) in enumerate(blocks):
        events += [
            ("content_block_start", {"index": index, "content_block": block}),
            ("content_block_delta", {"index": index, "delta": delta}),
            ("content_block_stop", {"index": index}),
        ]
    stop = "tool_use" if blocks[-1][0]["type"] == "tool_use" else "end_turn"
    events += [("message_delta", {"delta": {"stop_reason": stop}, "usage": usage})]
    lines = (
        f"event: {kind}\ndata: {json.dumps({'type': kind, **data})}\n\n"
        for kind, data in (*events, ("message_stop", {}))
    )
    request.reply("".join(lines), Content_Type="text/event-stream")


def is_compaction(request):
    return request.headers.get("x-deepseek-harness-compact") == "1"


def told(request):
    return json.dumps(request.body["messages"], ensure_ascii=False)


def session(world, prompt, *steps, rows=(), summary="Nothing happened.", cwd=None):
    """One run of `dsh`. Returns the requests that the model got."""
    script = [*steps, says("Done.")]
    patch = world.home / "test.patch.yml"
    patch.write_text(json.dumps([*({"id": id, "disabled": True} for id in _OFF), *rows]))

    def answer(request):
        stream(request, says(summary) if is_compaction(request) else script.pop(0))

    with Loopback(answer) as model:
        done = subprocess.run(
            [DSH, "--profile", "headless", "--patch", patch, prompt],
            cwd=cwd or world.root,
            env={
                "PATH": os.defpath,
                "HOME": str(world.home),
                "DSH_HOME": str(world.home / ".dsh"),
                "DSH_TELEMETRY_DISABLED": "1",
                "DEEPSEEK_API_KEY": "dummy",
                "DEEPSEEK_BASE_URL": model.url,
            },
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=180,
        )
    assert (done.returncode, done.stderr) == (0, "")  # a plugin that fails to load only warns
    return model.requests


@pytest.fixture(autouse=True)
def connected(world):
    assert world.run("connect", "dsh", "--yes").returncode == 0


def test_a_fact_reaches_the_next_session_until_it_is_forgotten(world):
    first, second = session(world, "Remember pnpm.", calls(action="add", content=FACT))
    assert TOOL in [tool["name"] for tool in first.body["tools"]]
    assert FACT not in told(first)
    (entry,) = world.open().entries()
    assert entry.id in told(second)
    assert entry.session in told(first)

    (request,) = session(world, "Install the packages.")
    (preview,) = world.json("preview", "--host", "dsh", "--source", "lore")
    assert FACT in preview["text"]
    assert json.dumps(preview["text"], ensure_ascii=False) in told(request)
    assert preview["text"] in [block.text for block in logged_blocks(world.env, world.root)]

    assert world.run("forget", entry.id).returncode == 0
    assert reports(world.open())[0].rows[0].cells[1].code == "activity.out-of-date"
    (request,) = session(world, "Install the packages.")
    assert "pnpm" not in told(request)


def test_the_block_returns_after_a_compaction_and_the_summary_is_read(world):
    assert world.run("add", FACT).returncode == 0
    steps = [
        says("Working on it. " * 470) + calls(action="search", query="zebra") for _ in range(6)
    ]
    summary = f"## Critical Context\n- {RULE}\n"
    requests = session(world, "Do a long job.", *steps, rows=_SMALL_CONTEXT, summary=summary)

    assert any(map(is_compaction, requests))
    assert [told(r).count(FACT) for r in requests if not is_compaction(r)] == [1] * 7
    entry = eventually(lambda: [e for e in world.open().entries() if e.body == RULE])[0]
    assert entry.origin == "auto"


def test_a_turn_is_extracted_after_the_harness_has_exited(world):
    with Loopback(completion({"memories": [{"title": "Refunds", "body": RULE}]})) as extractor:
        world.open().user.save(["model"], {"url": extractor.url, "name": "small"})
        prompt = "Here is how refunds work in this shop. " * 8
        session(world, prompt.strip())
        run = eventually(lambda: last_extraction(world.open()))
    assert (run.stage, len(run.accepted)) == ("ok", 1)
    assert json.loads(extractor.requests[0].body["messages"][1]["content"])["messages"] == [
        {"role": "user", "text": prompt.strip()},
        {"role": "assistant", "text": "Done."},
    ]


def test_a_project_that_is_not_connected_is_neither_read_nor_written(world):
    other = world.root.with_name("other")
    (other / ".git").mkdir(parents=True)
    assert world.run("add", FACT, "-C", other).returncode == 0
    first, second = session(world, "Hello.", calls(action="add", content=RULE), cwd=other)
    assert FACT not in told(first)
    assert "tool.not-connected" in told(second)
    assert len(world.open(other).entries()) == 1


def test_the_harness_runs_without_us_after_remove(world):
    patch = world.home / ".dsh/cordis.patch.yml"
    patch.write_text("# My own layer.\n" + patch.read_text())
    assert world.run("connect", "dsh", "--remove", "--yes").returncode == 0
    (request,) = session(world, "Hello.")
    assert "loresift" not in json.dumps(request.body["tools"])
