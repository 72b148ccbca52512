"""The hook and the MCP server, as a host calls them."""

import json
import subprocess
import time
from statistics import median

from bench.rows import K10, measures
from bench.timing import timed
from support import LORESIFT

_NOT_SERVED = "claude"
"""Claude Code loads that store itself."""


@measures("agent.hook-start", "agent.hook")
def hooking(sample):
    def hook(event, session, **fields):
        fields |= {"hook_event_name": event, "session_id": session, "cwd": str(sample.root)}
        seconds, answer = sample.run("hook", input=json.dumps(fields).encode())
        assert answer or event != "SessionStart"
        return seconds

    if sample.format == _NOT_SERVED:
        return
    queries = sample.queries[: 7 if sample.entries <= K10 else 3]
    sample.connect(sample.root)
    sample.run("preview")
    yield "agent.hook-start", median(hook("SessionStart", q, source="startup") for q in queries)
    yield "agent.hook", median(hook("UserPromptSubmit", q, prompt=q) for q in queries)
    sample.connect(sample.root, connected=False)


@measures("agent.mcp-start", "agent.mcp-search", "agent.mcp-add")
def serving(sample):
    if sample.format == _NOT_SERVED:
        return
    started, pipe = time.perf_counter(), subprocess.PIPE
    command = [LORESIFT, "mcp", "--source", sample.format]
    with subprocess.Popen(
        command, cwd=sample.root, env=sample.variables, stdin=pipe, stdout=pipe
    ) as server:
        client = _Client(server)
        yield "agent.mcp-start", time.perf_counter() - started
        times = 9 if sample.entries <= K10 else 3
        searches = ({"action": "search", "query": query} for query in sample.queries[:times])
        yield "agent.mcp-search", median(timed(client.call, search) for search in searches)
        if sample.is_writable:
            seconds = []
            for _ in range(times // 2):
                started = time.perf_counter()
                added = client.call({"action": "add", "content": sample.new_text()})["added"]
                seconds.append(time.perf_counter() - started)
                client.call({"action": "forget", "id": added["id"]})
            yield "agent.mcp-add", median(seconds)


class _Client:
    def __init__(self, server):
        self._server = server
        host = {"name": "bench", "version": "1"}
        self._ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=host)
        self._send(method="notifications/initialized")
        self._tool = self._ask("tools/list")["tools"][0]["name"]

    def call(self, arguments):
        result = self._ask("tools/call", name=self._tool, arguments=arguments)
        assert not result.get("isError"), result
        return json.loads(result["content"][0]["text"])

    def _ask(self, method, **params):
        self._send(id=1, method=method, params=params)
        return json.loads(self._server.stdout.readline())["result"]

    def _send(self, **message):
        self._server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._server.stdin.flush()
