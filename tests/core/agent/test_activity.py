import json
import re
from compression import zstd
from pathlib import Path

import pytest

import loresift.agent
from hosts.loopback import completion
from loresift.agent import opinion
from loresift.agent.activity import last_extraction, reports
from loresift.agent.desk import Desk
from loresift.agent.dsh_logs import logged_blocks
from loresift.change import Forget
from loresift.reason import Refusal
from loresift_tui.wording import say, table
from support import add

LOGS = Path(__file__).parents[2] / "data/hosts/dsh-session-logs"
FACT = "Prices are stored as whole cents."
TOKEN = "ghp_" + "r8Kq2Zx7Lm4Vb9Nc3Td6Wf1Yh5Js0Pa2Ue7G"


def write_log(world, lines, name="session.v4.jsonl.zstd", cwd=None):
    """A frame a line, as DSH appends them."""
    flat = re.sub(r"[/\\:]+", "-", str(world.root)).strip("-")
    path = world.home / ".dsh/sessions" / f"--{flat}--" / "session-1" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    header = json.loads(lines[0]) | {"cwd": str(cwd or world.root)}
    frames = (zstd.compress(f"{line}\n".encode()) for line in (json.dumps(header), *lines[1:]))
    path.write_bytes(b"".join(frames))
    return path


@pytest.mark.parametrize(
    ("format", "later"),
    [("lore", "out-of-date"), ("atoms", "out-of-date"), ("memoir", "frozen")],
)
def test_a_session_shows_what_it_was_sent_and_how_today_differs(connect, world, format, later):
    host = connect(format=format)
    add(host.project(), FACT)
    sent = host.prompt("prices")
    (row,) = reports(world.open())[0].rows
    assert (row.cells[1].code, row.text, row.versus) == ("activity.current", sent, None)
    add(host.project(), "Sale prices end in nine.")
    (row,) = reports(world.open())[0].rows
    assert (row.cells[1].code, row.text) == (f"activity.{later}", sent)
    assert "end in nine" in row.versus


@pytest.mark.parametrize("version", ["v0", "v3", "v4"])
def test_dshs_logs_give_each_plugins_latest_block(world, version):
    lines = (LOGS / f"{version}.excerpt.jsonl").read_text("utf-8").splitlines()
    write_log(world, lines[:1], "session.jsonl.zstd")
    path = write_log(world, lines)
    path.write_bytes(path.read_bytes() + zstd.compress(b'{"type": "user/message"')[:-3])
    (block,) = [block for block in logged_blocks(world.env, world.root) if block.plugin == "lore"]
    assert (block.text, block.request) == ("CTX-SessionStart", "Remember that this repo uses pnpm.")
    assert block.sendings > 1


def test_a_damaged_log_or_another_projects_is_passed_over(world):
    lines = (LOGS / "v4.excerpt.jsonl").read_text("utf-8").splitlines()
    path = write_log(world, lines, cwd=f"{world.root}-old")
    assert logged_blocks(world.env, world.root) == []
    path.with_name("session.v5.jsonl.zstd").write_bytes(b"not zstd")
    assert logged_blocks(world.env, world.root) == []


def test_the_plugins_own_sessions_are_judged_by_their_entries(world):
    entry = add(world.open(now=1_000), FACT)
    data = {"content": [{"type": "text", "text": FACT}], "source": {"kind": "plugin:dsh-dhe-lore"}}
    message = {"type": "user/message", "seq": 3, "time": 2_000, "data": data}
    write_log(world, ['{"id": "session-1"}', json.dumps(message)])
    (row,) = reports(world.open())[0].rows
    assert (row.cells[1].code, row.text, row.ids) == ("activity.seems-current", FACT, (entry.id,))
    world.open().apply([Forget(entry.store, entry.id)])
    assert reports(world.open())[0].rows[0].cells[1].code == "activity.out-of-date"


def test_never_ran_is_not_found_nothing(host, world, model):
    assert last_extraction(world.open()) is None
    assert [note.code for note in reports(world.open())[2].notes] == ["activity.never-ran"]
    host.turn()
    host.turn()
    model(completion({"memories": []}))
    host.turn()
    ran, skipped = reports(world.open())[2].rows
    assert ran.cells[3:8] == (0, 0, 0, 0, 150)
    assert skipped.cells[3:] == (None,) * 7


def test_scratch_notes_are_shown_while_they_last(host, world):
    note = {"action": "add", "content": FACT, "scope": "session"}
    Desk(world.env, world.root, say).call("memory", note, "s1")
    assert [row.text for row in reports(world.open())[1].rows] == [FACT]
    host.call("SessionEnd")
    assert reports(world.open())[1].rows == ()


def test_every_stage_has_its_words():
    code = "".join(path.read_text("utf-8") for path in Path(*loresift.agent.__path__).glob("*.py"))
    stages = {"ok", "timeout", *re.findall(r'"((?:ok|skipped|aborted):[a-z-]+)"', code)}
    assert {f"stage.{s}" for s in stages} == {
        m for m in table("MESSAGES") if m.startswith("stage.")
    }


@pytest.fixture
def flagged(world):
    project = world.open()
    for text in ("OK, done.", f"Push with the token {TOKEN}"):
        add(project, text, origin="auto")
    return project, project.review.findings()


def test_a_second_opinion_sees_no_secret_and_counts_only_for_what_it_saw(flagged, model):
    project, findings = flagged
    given = [{"id": 1, "verdict": "keep", "comment": "Why not."}, {"id": "2", "verdict": "noise"}]
    server = model(completion({"opinions": given}))
    answer = opinion.second_opinion(project, findings)
    ((key, said),) = answer.by_entry.items()
    assert (project.get(key).body, said.verdict, answer.withheld) == ("OK, done.", "keep", 1)
    assert "Push with" not in json.dumps(server.requests[0].body)


def test_a_second_opinion_says_why_there_is_none(flagged, model):
    project, findings = flagged
    assert not opinion.available(project)
    with pytest.raises(Refusal, match="no-model"):
        opinion.second_opinion(project, findings)
    model(lambda request: request.reply("{}", 401))
    assert "key" in say(opinion.second_opinion(project, findings).notes[-1])
