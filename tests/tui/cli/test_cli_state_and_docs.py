import json
import subprocess

import pytest

from support import add, contents

TOKEN = "ghp_" + "r8Kq2Zx7Lm4Vb9Nc3Td6Wf1Yh5Js0Pa2Ue7G"
GUIDE = "# Payments\n\n## Refunds\n\nThey go through the ledger.\n\n## Fees\n\nNone.\n"


def git(world, *arguments):
    identity = ["-c", "user.name=A", "-c", "user.email=a@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=world.root, check=True, capture_output=True)


def test_state_is_started_updated_and_undone(cli, world):
    assert "no state" in cli("state").out
    assert not (world.root / ".dsh-memory").exists()
    words = [
        "task=Partial refunds",
        "task.status=doing",
        "next=Form",
        "next.why=Asked",
        "next=Ship",
    ]
    started = cli.json("state", "update", *words)
    assert started["revision"] == 1
    assert started["parts"]["next"] == [{"step": "Form", "why": "Asked"}, {"step": "Ship"}]
    assert started["parts"]["task"][0]["status"] == "doing"
    assert not cli.json("state", "update", "next=Ship")["changed"]
    changed = cli.json("state", "update", "task=", "--remove", "next=Form", "--revision", 1)
    assert (changed["parts"]["task"], changed["parts"]["next"]) == ([], [{"step": "Ship"}])
    assert cli("undo").status == 0
    assert cli.json("state")["parts"] == started["parts"]
    assert "why: Asked" in cli("state", "show").out
    assert [row["revision"] for row in cli.json("state", "journal")] == [3, 2, 1]


def test_options_may_come_before_the_action(cli, world, monkeypatch):
    monkeypatch.chdir(world.home)
    assert cli("state", "-C", world.root, "update", "task=Refunds").status == 0
    assert "Refunds" in cli("-C", world.root, "state").out


def test_a_handoff_is_stamped_and_goes_stale(cli, world):
    git(world, "init", "-b", "main")
    assert "no commit" in cli.json("state")["git"]["message"]
    git(world, "commit", "--allow-empty", "-m", "one")
    note = "\ufeffThe API is done.\r\nThe form isn't.\r\n"
    state = cli.json("state", "handoff", "-", "next=Form", "--verified-by", "test", input=note)
    assert state["handoff"]["summary"] == "The API is done.\nThe form isn't."
    assert state["git"]["freshness"] == "fresh"
    git(world, "commit", "--allow-empty", "-m", "two")
    assert "main has moved" in cli("state").out
    baseline = cli.json("state", "baseline")
    assert baseline["tier"] == "L1"
    assert "The API is done." in baseline["text"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["update", "next=Late", "--revision", "0"], "Nothing was written"),
        (["update", "plan=x"], "It has: task"),
        (["update", "next.who=x"], "has no who"),
        (["update", "next= "], "step"),
        (["update", "--patch", "-"], "one JSON object"),
        (["handoff", " "], "summary"),
        (["handoff", "Done", "--verified-by", "luck"], "luck"),
    ],
)
def test_a_refusal_writes_nothing(cli, world, words, cause):
    cli("state", "update", "task=Refunds")
    before = contents(world.root)
    ran = cli("state", *words, input="[1]")
    assert (ran.status, contents(world.root)) == (1, before)
    assert cause in ran.err


def test_a_patch_is_merged(cli):
    patch = json.dumps({"invariants": ["Cents are whole"], "task": {"phase": "2"}})
    parts = cli.json("state", "update", "--patch", "-", "next=Go", input=patch)["parts"]
    assert (parts["invariants"], parts["next"]) == ([{"text": "Cents are whole"}], [{"step": "Go"}])


def test_unreadable_state_is_named_and_left_alone(cli, world):
    path = world.write(".dsh-memory/state/current.json", '{"rev": 3, "task"')
    for ran in (cli("state"), cli("state", "update", "task=x"), cli("state", "handoff", "x")):
        assert ran.status == 1
        assert "current.json" in ran.err
    assert path.read_text() == '{"rev": 3, "task"'


def test_state_text_cannot_drive_a_terminal(cli):
    cli("state", "update", f"task=\x1b]0;x\x07 {TOKEN}", "task.phase=\x1b[2J")
    out = cli("state", terminal=True).out
    assert not any(text in out for text in ("\x1b]0", "\x1b[2J", TOKEN))


def test_documents_are_listed_searched_and_read(cli, world):
    world.write("docs/payments.md", GUIDE)
    world.write("docs/adr/0001.md", "# Outbox\n\nThe ledger has one.\n")
    add(world.open(), "The ledger is a memory too.")

    def paths(*words):
        return sorted(row["path"] for row in cli.json("docs", *words))

    assert paths() == paths("search", "ledger") == ["docs/adr/0001.md", "docs/payments.md"]
    assert paths("search", "ledger", "status:accepted") == ["docs/adr/0001.md"]
    assert paths("search", "ledger", "-outbox") == ["docs/payments.md"]
    assert cli("docs", "search", "fees").out == "docs/payments.md\tcurrent\tspec\tPayments\n"
    assert cli("docs", "read", "docs/payments.md").out == GUIDE
    assert cli("docs", "read", "docs/payments.md", "--section", "fee").out == "## Fees\n\nNone.\n"
    assert cli("docs", "read", "docs/payments.md", "--headings").out.count("#") == 5
    assert "Refunds, Fees" in cli("docs", "read", "docs/payments.md", "--section", "tax").err
    (world.home / "private.md").write_text("mine")
    assert "outside the project" in cli("docs", "read", "../home/private.md").err


def test_check_fails_on_a_warning_only(cli, world):
    world.write("docs/a.md", GUIDE)
    assert cli("docs", "check").status == 0
    world.write("docs/b.md", "---\nstatus: maybe\n---\n")
    ran = cli("docs", "check", "--json")
    assert ran.status == 1
    assert json.loads(ran.out)[0]["check"] == "docs.unknown-status"


def test_a_memory_becomes_a_proposal_without_its_secret(cli, world):
    entry = add(world.open(), f"Deploy with {TOKEN}.", title="Deploy by token", refs=("ci.yml",))
    before = contents(world.root)
    assert "+# Deploy by token" in cli("docs", "propose", "--from", entry.id, "--dry-run").out
    assert contents(world.root) == before
    path = cli.json("docs", "propose", "--from", entry.id, "--source", "lore")["path"]
    text = (world.root / path).read_text(encoding="utf-8")
    assert path.endswith("-deploy-by-token.md")
    assert "`ci.yml`" in text
    assert TOKEN not in text
    assert "already exists" in cli("docs", "propose", "--from", entry.id).err
    assert cli("undo").status == 0
    assert contents(world.root) == before


@pytest.mark.parametrize(
    ("path", "cause"),
    [("AGENTS.md", "protected"), ("docs/adr/2.md", "protected"), ("../x.md", "outside")],
)
def test_a_proposal_goes_nowhere_else(cli, world, path, cause):
    ran = cli("docs", "propose", "- Why", "--title", "T", "--to", path)
    assert (ran.status, contents(world.root)) == (1, {})
    assert cause in ran.err
