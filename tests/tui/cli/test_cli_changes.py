"""add, update, act, forget, undo, redo, history, settings, purge and trust."""

import re
from pathlib import Path

import pytest

from loresift.env import Env
from loresift.storage.settings import UserSettings
from support import contents

ENTRY_KEYS = {
    *("id", "store", "source", "project", "path", "title", "body", "tags", "refs", "kind"),
    *("status", "pinned", "origin", "created", "updated", "superseded_by", "injection", "reason"),
}
FACT = "Staging listens on port 8443"


def test_an_entry_is_added_changed_forgotten_and_brought_back(cli, source):
    added = cli.json("add", FACT, "--source", source)
    assert added.keys() >= ENTRY_KEYS
    assert (added["source"], added["body"], added["status"]) == (source, FACT, "active")
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z", added["created"])
    assert cli.json("list") == [added]

    changed = cli.json("update", added["id"], "--body", "-", input="Staging listens on 9443\n")
    assert cli.json("show", changed["id"])["body"] == "Staging listens on 9443"

    def active():
        return [entry["body"] for entry in cli.json("list") if entry["status"] == "active"]

    assert cli("forget", changed["id"]).out.startswith("Forgot")
    assert active() == []
    assert cli("undo").status == cli("undo").status == 0
    assert active() == [FACT]
    assert cli("redo").status == 0
    assert active() == ["Staging listens on 9443"]


def test_status_and_pin_mean_something_in_every_format(cli, source):
    id = cli.json("add", FACT, "--source", source, "--pin")["id"]
    retired = cli.json("update", id, "--status", "retired", "--no-pin")
    assert (retired["injection"], retired["pinned"]) == ("none", False)
    assert cli.json("update", id, "--status", "Active", "--pin")["injection"] != "none"
    misspelt = cli("update", id, "--status", "actve")
    assert misspelt.status == 1 and "active" in misspelt.err
    assert cli.json("show", id)["status"] == "active"


def test_a_successor_goes_to_the_store_of_the_entry_it_replaces(cli, source):
    old = cli.json("add", FACT, "--source", source)
    cli.json("add", "Something else", "--source", "memoir" if source == "lore" else "lore")
    new = cli.json("add", "Staging moved behind the VPN", "--supersedes", old["id"])
    assert new["source"] == source
    assert cli.json("show", old["id"])["injection"] == "none"


def test_a_formats_own_fields_are_set_by_name(cli):
    id = cli.json("add", FACT, "--source", "memoir", "--kind", "Actions", "--set", "importance=4")[
        "id"
    ]
    entry = cli.json("update", id, "--set", "importance=5")
    assert (entry["kind"], entry["extra"]["importance"]) == ("actions", 5)
    for wrong, named in (("importance=9", "5"), ("importance=high", "number"), ("x=1", "tags")):
        ran = cli("update", id, "--set", wrong)
        assert ran.status == 1 and named in ran.err


def test_tags_are_replaced_added_and_removed(cli):
    id = cli.json("add", FACT, "--tag", "a,b", "--tag", "c")["id"]
    assert cli.json("update", id, "--add-tag", "d", "--remove-tag", "A")["tags"] == ["b", "c", "d"]
    assert cli.json("update", id, "--tag", "")["tags"] == []


def test_a_duplicate_is_refused_with_the_way_out(cli):
    id = cli.json("add", FACT)["id"]
    ran = cli("add", FACT.lower(), "--json")
    assert (ran.status, ran.out) == (1, "")
    assert f"--supersedes {id}" in ran.err
    assert cli("add", FACT.lower(), "--force").status == 0


def test_input_with_a_bom_and_crlf_reads_like_clean_text(cli):
    assert cli.json("add", "-", input="\ufeff第一行\r\n第二行\r\n")["body"] == "第一行\n第二行"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("金额".encode("utf-16"), "UTF-8"),
        (" \n", "empty"),
        ("x" * 3000, "2,048"),
        ("x" * (9 << 20), "limit"),
    ],
    ids=["utf-16", "blank", "long", "huge"],
)
def test_input_that_cannot_be_stored_is_refused_with_its_cause(cli, world, text, cause):
    ran = cli("add", "-", input=text)
    assert ran.status == 1 and cause in ran.err
    assert contents(world.root) == {}


def test_one_unknown_id_stops_the_whole_forget(cli):
    id = cli.json("add", FACT)["id"]
    assert cli("forget", id, "nosuch").status == 1
    assert len(cli.json("list")) == 1


def test_an_ambiguous_id_is_refused_with_the_candidates(cli, world):
    for agent in ("reviewer", "tester"):
        world.write(f".claude/agent-memory/{agent}/roster.md", f"Notes of the {agent}\n")
    ran = cli("forget", "roster")
    assert ran.status == 1 and "reviewer" in ran.err and "tester" in ran.err
    name = cli.json("list")[0]["store"]
    assert cli("forget", "roster", "--store", name).status == 0
    assert [entry["store"] != name for entry in cli.json("list")] == [True]


def test_promoting_says_what_drops_out_and_a_dry_run_writes_nothing(cli, shop):
    id, before = "feedback_no_manual_migrations", contents(shop.parent / ".claude")
    trial = cli("act", "promote", id, "--dry-run")
    assert "+- [Never migrate" in trial.out
    assert contents(shop.parent / ".claude") == before
    moves = cli.json("act", "promote", id)["moves"]
    assert {"id": id, "store": "claude", "before": "none", "after": "partial"} in moves


def test_a_formats_own_verb_runs_and_an_unknown_one_lists_the_choices(cli, shop):
    (note,) = (e for e in cli.json("list", "--source", "claude") if e["title"] == "Admin routes")
    wrong = cli("act", "explode", note["id"])
    assert wrong.status == 1 and "extract" in wrong.err
    assert cli("act", "extract", note["id"]).status == 0
    assert cli.json("show", "feedback_commit_language")["injection"] == "partial"


def test_history_shows_diffs_and_any_step_can_be_undone(cli):
    id = cli.json("add", FACT)["id"]
    cli.json("update", id, "--body", "Staging listens on port 9443")
    cli.json("add", "Prices are whole cents")
    step = cli("history").out.splitlines()[1].split("\t")[0]
    assert f"-{FACT}\n+Staging listens on port 9443\n" in cli("history", step).out
    assert cli("undo", step).status == 0
    assert cli.json("show", id)["body"] == FACT
    assert [past["undone"] for past in cli.json("history")] == [False, False, True, False]


def test_nothing_to_undo_or_redo_is_a_refusal(cli):
    assert cli("undo").status == cli("redo").status == 1


def test_purge_erases_a_forgotten_entry_from_our_folders(cli, world):
    cli("forget", cli.json("add", FACT)["id"])
    assert cli("purge", "").status == 2
    assert cli.json("purge") == {"steps": 2}
    assert not any(FACT.encode() in data for data in contents(world.home).values())
    assert cli.json("history") == []


@pytest.mark.parametrize(
    ("source", "name"),
    [("lore", "maxInjectBytes"), ("memoir", "hotMemoryMaxTokens"), ("atoms", "recallBudget")],
)
def test_a_setting_is_set_checked_and_reset_and_the_preview_follows(cli, source, name):
    cli.json("add", FACT, "--source", source)
    (default,) = cli.json("settings", name)
    assert cli.json("settings", name, "3000")[0]["value"] == 3000
    assert cli.json("preview")[0]["budget"] == 3000
    assert cli("settings", name, "plenty").status == cli("settings", "nosuch").status == 1
    assert cli.json("settings", name, "--reset") == [default]


def test_a_linked_store_opens_only_while_it_is_trusted(cli, world, tmp_path):
    cli.json("add", FACT)
    store = world.root / ".dsh/lore"
    store.symlink_to(store.rename(tmp_path / "elsewhere"))
    ran = cli("list")
    assert ran.status == 1 and "loresift trust" in ran.err
    assert cli.json("trust", tmp_path / "elsewhere") == [str(tmp_path / "elsewhere")]
    assert len(cli.json("list")) == 1
    assert cli.json("trust", "--remove", tmp_path / "elsewhere") == []
    assert cli("list").status == 1


def test_history_counts_the_entries_asked_for_and_not_those_that_changed_along(cli, source):
    id = cli.json("add", FACT, "--source", source, "--force")["id"]
    cli.json("update", id, "--body", "Staging moved")
    cli("undo")
    steps = [line.split("\t")[-1] for line in cli("history").out.splitlines()]
    assert steps[0].startswith("Undid: Saved “Staging")
    assert steps[1] == "Saved “Staging moved” (undone)"


def test_a_note_that_becomes_a_topic_is_one_entry(cli):
    topic = cli.json("add", FACT, "--source", "claude")
    index = Path(topic["path"]).with_name("MEMORY.md")
    index.write_bytes(index.read_bytes() + b"\n## Build\n\nRun make first.\n")
    (note,) = cli.json("list", "make")
    assert cli("act", "extract", note["id"]).out.startswith("Moved “Build” into a topic file")


def test_an_atom_that_waits_for_a_request_is_not_said_to_reach_the_agent(cli):
    assert cli("add", FACT, "--source", "atoms").out.endswith(f"Added “{FACT}”\n")
    assert "it now reaches the agent" in cli("add", "Never push", "--kind", "constraint").out


def test_adding_a_forgotten_text_again_says_how_to_bring_it_back(cli):
    id = cli.json("add", FACT, "--source", "atoms")["id"]
    cli("forget", id)
    again = cli("add", FACT)
    assert again.status == 1 and f"loresift act restore {id}" in again.err


def test_adding_among_all_projects_when_there_is_no_store_says_so(cli):
    ran = cli("add", FACT, "--all-projects")
    assert ran.status == 1 and "There is no store yet" in ran.err


@pytest.mark.parametrize("ending", [".MD", ".markdown", ".md.txt"])
def test_a_lore_file_with_another_ending_is_named(cli, ending):
    path = Path(cli.json("add", FACT)["path"])
    renamed = path.rename(path.with_suffix(ending))
    listed = cli("list")
    assert listed.out == "" and f"{renamed} is skipped" in listed.err
    assert cli("doctor").status == 1


def test_the_preview_names_lore_settings_that_have_no_effect(cli):
    cli.json("add", FACT)
    UserSettings(Env.of_user()).save(["lore"], {"maxInjectBytes": "800", "maxentrybytes": 9})
    (preview,) = cli.json("preview")
    assert preview["budget"] == 16_384
    assert "maxInjectBytes" in preview["notes"][-2] and "maxentrybytes" in preview["notes"][-1]


def test_a_nested_setting_that_was_typed_by_hand_is_changed_where_it_stands(cli):
    cli.json("add", FACT)
    path = UserSettings(Env.of_user()).path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"[lore]\nautoExtract.everyNTurns = 4\n")
    cli("settings", "autoExtract.everyNTurns", "6")
    assert path.read_bytes() == b"[lore]\nautoExtract.everyNTurns = 6\n"
    assert "\t1\tdefault" in cli("settings", "autoExtract.everyNTurns", "--reset").out
    cli("undo")
    assert path.read_bytes() == b"[lore]\nautoExtract.everyNTurns = 6\n"


def test_marking_an_entry_as_replaced_names_that_entry(cli, source):
    old = cli.json("add", FACT, "--source", source)
    new = cli.json("add", "It moved behind the VPN")
    assert f"Saved “{FACT}”" in cli("update", old["id"], "--superseded-by", new["id"]).out


def test_the_need_for_a_restart_is_said_once(cli):
    cli.json("add", FACT, "--source", "memoir")
    assert cli("settings", "language", "en").err.lower().count("restart") == 1
