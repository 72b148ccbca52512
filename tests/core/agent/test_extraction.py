import json
import socket
import threading

import pytest

from hosts.loopback import Loopback, completion, eventually
from loresift.agent import model as model_client
from loresift.agent.activity import last_extraction
from loresift.agent.summary import statements
from loresift.change import Forget
from support import add, contents

KEY = "k-3f9a1c7e5b"
TOKEN = "ghp_" + "r8Kq2Zx7Lm4Vb9Nc3Td6Wf1Yh5Js0Pa2Ue7G"
RULE = "Refunds must go through the ledger service, never straight to the database."
OTHER = "The payment sandbox rejects amounts over 500 euros, so tests have to stay under that."
THIRD = "Never edit the generated client by hand, because the next build overwrites it."
NOTHING = completion({"memories": []})


def memories(*bodies, **fields):
    return completion({"memories": [{"body": body, **fields} for body in bodies]})


def status(code, body="{}", **headers):
    return lambda request: request.reply(body, code, **headers)


def silence(request):
    request.server.closing.wait()


def blank_lines(request):
    request.reply("")
    while not request.server.closing.wait(0.02):
        request.wfile.write(b"\n")


def asked(server):
    return json.loads(server.requests[-1].body["messages"][1]["content"])


def bodies(host):
    return {entry.body for entry in host.project().entries()}


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(model_client, "_BACK_OFF_SECONDS", (0.001,) * 3)


def test_a_turns_facts_arrive_in_the_inbox(host, model):
    server = model(memories(RULE, title="Refunds use the ledger", tags=["Billing"]), key=KEY)
    host.turn()
    (entry,) = host.project().entries()
    assert (entry.origin, entry.session, entry.tags) == ("auto", "s1", ("billing",))
    assert [arrival.entry for arrival in host.project().review.inbox()] == [entry]
    (run,), (request,) = host.runs(), server.requests
    assert (run.stage, run.accepted, run.tokens_in, run.model) == ("ok", (entry.id,), 120, "small")
    assert (request.path, request.headers["Authorization"]) == (
        "/v1/chat/completions",
        f"Bearer {KEY}",
    )
    assert request.body["response_format"] == {"type": "json_object"}
    assert "thinking" not in request.body
    assert host.project().changes.history()[0].step.actor.via == "extraction"


def test_the_request_holds_no_block_of_ours_and_no_secret(host, model):
    server = model(NOTHING)
    entries = [add(host.project(), f"{n} " + "long title " * 20, force=True) for n in range(20)]
    block = host.prompt("First.")
    host.turn(f"{block}\nUse {TOKEN} to push. " + "Go. " * 60, "答" * 50_000)
    request = asked(server)
    assert [message["role"] for message in request["messages"]] == ["user", "user", "assistant"]
    assert "long title" not in str(request["messages"]) and TOKEN not in str(request)
    assert sum(len(message["text"].encode()) for message in request["messages"]) <= 32_768
    assert len(json.dumps(request["existingMemory"], ensure_ascii=False).encode()) <= 2_000
    assert request["existingMemory"][0]["id"] == entries[-1].id
    assert host.runs()[0].stage == "ok:no-candidates"


@pytest.mark.parametrize(
    ("complaint", "names"),
    [
        ("Use 'max_completion_tokens' instead.", {"max_completion_tokens", "response_format"}),
        ("'response_format.type' must be 'json_schema' or 'text'", {"max_tokens"}),
    ],
)
def test_a_parameter_that_the_server_rejects_is_not_sent_again(host, model, complaint, names):
    server = model(status(400, json.dumps({"error": complaint})), memories(RULE))
    host.turn()
    assert server.requests[1].body.keys() - {"model", "messages", "stream"} == names
    assert bodies(host) == {RULE}


def test_only_an_id_that_was_shown_can_be_superseded(host, model):
    old = add(host.project(), "Refunds are written to the database by the admin page.")
    reply = [{"body": RULE, "supersedes": old.id}, {"body": OTHER, "supersedes": "zzzzzz"}]
    model(completion({"memories": reply}))
    host.turn()
    assert host.project().find(old.id).status == "superseded"
    run = host.runs()[0]
    assert (len(run.accepted), run.superseded, run.invented_ids) == (2, 1, 1)


def test_secrets_noise_duplicates_and_rejected_entries_are_never_stored(host, model):
    project = host.project()
    add(project, OTHER)
    project.apply(project.review.reject([add(project, THIRD, origin="auto")])).or_raise()
    model(memories(f"Deploy with the token {TOKEN}.", "OK, done.", OTHER, THIRD, "", RULE))
    host.turn()
    assert bodies(host) == {OTHER, RULE}
    assert (host.runs()[0].candidates, sum(host.runs()[0].dropped.values())) == (6, 5)
    assert not any(TOKEN.encode() in data for data in contents(host.world.home).values())


def test_the_cadence_settings_hold(host, model):
    server = model(memories(RULE, OTHER, THIRD))
    host.turn("Hi.", "Hello.")
    assert host.runs()[0].stage == "skipped:short-turn"
    host.set("lore.autoExtract", everyNTurns=2, maxEntriesPerTurn=2)
    host.turn()
    assert not server.requests
    host.turn()
    assert len(asked(server)["messages"]) == 4
    assert bodies(host) == {RULE, OTHER}
    host.set("lore.autoExtract", everyNTurns=1, enabled=False)
    host.turn()
    host.set("lore.autoExtract", enabled=True)
    host.set("agent", extractTurns=False)
    host.turn()
    assert len(server.requests) == 1


def test_without_a_named_model_nothing_is_kept_or_sent(host, world):
    with Loopback(NOTHING) as server:
        route = f'[model]\nurl = "{server.url}"\nname = "theirs"\n'
        world.write(".loresift/settings.toml", route)
        world.env.variables.update(DEEPSEEK_BASE_URL=server.url, OPENAI_BASE_URL=server.url)
        host.turn("An unannounced merger. " * 20)
    assert not server.requests
    assert (host.runs()[0].stage, host.runs()[0].candidates) == ("skipped:no-route", None)
    assert not any(b"merger" in data for data in contents(world.home).values())


@pytest.mark.parametrize(
    ("answer", "stage", "tries"),
    [
        (completion(""), "aborted:empty-reply", 2),
        (completion('{"memories": [{"bo', "length"), "aborted:cut-off", 1),
        (completion("", "content_filter"), "aborted:declined", 1),
        (completion("Sure! Here you go."), "aborted:invalid-reply", 1),
        (completion({"memories": "none"}), "aborted:invalid-reply", 1),
        (status(200, "<html>"), "aborted:invalid-reply", 1),
        (status(200, " " * 2_000_000), "aborted:invalid-reply", 1),
        (status(400), "aborted:http", 1),
        (status(307, Location="/elsewhere"), "aborted:http", 1),
        (status(401, json.dumps({"error": {"message": f"Bad key {KEY}"}})), "aborted:key", 1),
        (status(402), "aborted:quota", 1),
        (status(429, '{"error": {"code": "insufficient_quota"}}'), "aborted:quota", 1),
        (status(429), "aborted:busy", 4),
        (status(429, Retry_After="3600"), "aborted:busy", 1),
        (status(429, Retry_After="Fri, 01 Jan 2100 00:00:00 GMT"), "aborted:busy", 1),
        (status(503), "aborted:http", 4),
    ],
)
def test_a_bad_reply_ends_in_a_stage_and_an_intact_store(host, model, world, answer, stage, tries):
    add(host.project(), OTHER)
    world.env.variables["MY_KEY"] = KEY
    server, before = model(answer, keyVariable="MY_KEY"), contents(world.root)
    host.turn()
    assert (host.runs()[0].stage, len(server.requests)) == (stage, tries)
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert host.runs()[0].candidates is None
    assert contents(world.root) == before
    assert not any(KEY.encode() in data for data in contents(world.home).values())


@pytest.mark.parametrize("answer", [silence, blank_lines])
def test_the_deadline_is_total(host, model, answer):
    model(answer)
    host.set("lore.autoExtract", timeoutMs=300)
    host.turn()
    assert host.runs()[0].stage == "timeout"


def test_a_wrong_address_is_named(host):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        for url in (f"http://{address}", address):
            host.set("model", url=url, name="small")
            host.turn()
    assert [run.stage for run in host.runs()] == ["aborted:bad-url", "aborted:unreachable"]


def test_passing_faults_are_retried_and_a_fenced_reply_is_read(host, model):
    fenced = "<think>Hm.</think>\n```json\n" + json.dumps({"memories": [{"body": RULE}]}) + "\n```"
    model(status(429), completion(" "), status(500), completion(fenced))
    host.turn()
    assert bodies(host) == {RULE}


def test_a_subagent_is_given_the_block_but_not_listened_to(host, model):
    server = model(NOTHING)
    add(host.project(), RULE)
    host.prompt()
    assert RULE in host.call("UserPromptSubmit", agent_id="a1", prompt="Look. " * 50)
    host.call("Stop", agent_id="a1", last_assistant_message="Seen. " * 50)
    assert not server.requests


def test_the_hook_returns_while_the_worker_waits_for_the_model(world, model):
    def late(request):
        returned.wait()
        memories(RULE)(request)

    returned = threading.Event()
    model(late)
    world.write("loresift/__init__.py", "raise SystemExit('a repository chose the code')")
    assert world.run("connect", "claude", "--yes").returncode == 0
    event = {"hook_event_name": "Stop", "session_id": "s", "cwd": str(world.root)}
    event |= {"prompt": "Refunds?", "last_assistant_message": "By the ledger. " * 20}
    done = world.run("hook", input=json.dumps(event))
    returned.set()
    assert (done.returncode, done.stdout) == (0, "")
    assert len(eventually(lambda: last_extraction(world.open())).accepted) == 1


SUMMARY = f"""\
Text before any heading.
## Primary Request and Intent
- Make the nightly export resumable for the reporting team.
## Files and Code
- `src/pay/refund.py` was rewritten
  ```python
  - not_a_bullet()
  ```
## Errors and Fixes
- (none)
## Critical Context
- Refunds must go through the ledger service,
  never straight to the database.
- The push token is {TOKEN}
1. 金额必须用整数分存储,禁止使用浮点数,否则对账会差一分钱。
## Small Talk
- We must get lunch.
"""


@pytest.mark.parametrize("summary", [SUMMARY, "\ufeff" + SUMMARY.replace("\n", "\r\n")])
def test_statements_are_the_bullets_of_known_sections(summary):
    assert [(s.kind, s.weight, s.lasting, s.text[:7], s.files) for s in statements(summary)] == [
        ("task", 4, False, "Make th", ()),
        ("fact", 2, False, "`src/pa", ("src/pay/refund.py",)),
        ("constraint", 4, True, "Refunds", ()),
        ("fact", 4, True, "The pus", ()),
        ("constraint", 4, True, "金额必须用整数", ()),
    ]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Only admins can deploy", "constraint"),
        ("A read-only replica serves the gallery", "fact"),
        ("Mustard is the accent colour", "fact"),
        ("We chose Postgres", "decision"),
        ("用户更喜欢表驱动测试", "preference"),
        ("Node 18 下构建会报错", "pitfall"),
        ("决定把缓存放到Redis", "decision"),
        ("灰度比例待确认", "question"),
        ("这个估算不准确", "fact"),
    ],
)
def test_cues_give_the_kind(text, kind):
    assert [s.kind for s in statements(f"## 关键技术概念\n- {text}")] == [kind]


def test_translated_headings_and_numbered_bullets_are_read():
    summary = (
        "## 主要目标\n- 修复导出。\n## 关键约束\n1. 发布：\n2. 周五不得上线。\n## 闲聊\n- 午饭"
    )
    assert [(s.kind, s.lasting) for s in statements(summary)] == [
        ("task", False),
        ("constraint", True),
    ]


def test_claude_codes_numbered_sections_are_read():
    summary = (
        "<analysis>\n4. Errors and fixes:\n   - A thought\n</analysis>\n<summary>\n"
        "2. **Key Technical Concepts:**\n   - Queues:\n     - Jobs are at-least-once\n\n"
        "6. All user messages:\n   - Never mind\n</summary>"
    )
    assert [s.text for s in statements(summary)] == ["Jobs are at-least-once"]


@pytest.mark.parametrize("format", ["lore", "memoir", "atoms"])
def test_a_summary_needs_no_model(connect, format):
    host = connect(format=format)
    for _ in range(2):
        assert host.call("PostCompact", compact_summary=SUMMARY) == ""
    stored = bodies(host)
    assert RULE in stored and any("整数分" in body for body in stored)
    assert TOKEN not in str(stored)
    assert format == "atoms" or len(stored) == 2
    assert [len(run.accepted) for run in host.runs()] == [0, len(stored)]
    assert {entry.origin for entry in host.project().entries()} == {"auto"}


@pytest.mark.parametrize("format", ["lore", "memoir", "atoms"])
def test_the_next_summary_does_not_bring_back_what_a_person_forgot(connect, format):
    host = connect(format=format)
    host.call("PostCompact", compact_summary=SUMMARY)
    project = host.project()
    project.apply([Forget(entry.store, entry.id) for entry in project.entries()]).or_raise()
    host.call("PostCompact", compact_summary=SUMMARY)
    assert [entry for entry in host.project().entries() if entry.status == "active"] == []


def test_a_host_that_gives_no_summary_is_recorded_as_that(connect):
    host = connect("codex")
    host.call("PostCompact", trigger="auto")
    assert host.runs()[0].stage == "skipped:no-summary"
