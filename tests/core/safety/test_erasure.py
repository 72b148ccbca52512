"""What the journal keeps, for how long, and how to be rid of it."""

import json
import os
import time

import pytest

from loresift.change import Add, Forget, Redact, Update
from loresift.entry import Draft
from loresift.reason import Refusal
from loresift.storage import files, journal
from support import add, contents

SECRET = "ghp" + "_Zq81LmPw0xTe5Rb7Ny3Kc9Vd2Hs6Fa4Jg0Uo"


def traces(lab, text):
    """Every file, ours too, that holds the text in its name or its bytes, in any case."""
    wanted = text.lower().encode()
    return [
        name
        for top in (lab.world.home, lab.world.root)
        for name, data in contents(top).items()
        if wanted in data.lower() or wanted in name.lower().encode()
    ]


def test_only_the_latest_steps_are_kept(lore, monkeypatch):
    monkeypatch.setattr(journal, "KEEP_STEPS", 3)
    project = lore.open()
    for word in ("alpha", "beta", "gamma", "delta"):
        add(project, word)
    assert [past.step.subject for past in project.changes.history()] == ["delta", "gamma", "beta"]


@pytest.mark.parametrize(("days", "kept"), [(journal.KEEP_DAYS - 1, 2), (journal.KEEP_DAYS + 1, 1)])
def test_old_steps_go_with_the_next_write(lore, monkeypatch, days, kept):
    later = time.time_ns() + days * 86_400 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: later)
    add(lore.open(), "Use pnpm.")
    assert len(lore.open().changes.history()) == kept


def test_so_do_those_of_a_store_that_is_never_written_again(lore, monkeypatch):
    later = time.time_ns() + (journal.KEEP_DAYS + 1) * 86_400 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: later)
    monkeypatch.setattr(time, "time", lambda: later / 10**9)
    add(lore.world.open(source="atoms"), "Use pnpm.")
    assert lore.open().changes.history() == []


def test_purge_erases_the_history_and_not_the_store(lab):
    project = lab.open()
    add(project, "A passing thought.")
    project.changes.undo()
    store = project.store(lab.key)
    for folder in (store.journal.folder, store.sessions_dir, store.scratch_dir):
        files.write_private(folder / "left.tmp", b"A passing thought.")
    before = lab.files()
    assert project.changes.purge() == 3
    assert (traces(lab, "passing thought"), lab.files()) == ([], before)
    with pytest.raises(Refusal):
        project.changes.undo()


def test_purging_one_entry_leaves_the_others_undoable(lore):
    project, watcher = lore.open(), lore.open()
    project.apply([Forget(lore.key, id) for id in lore.ids[:2]])
    watcher.changes.history()
    assert project.changes.purge(lore.ids[0]) == 2
    assert traces(lore, "whole cents") == traces(lore, "fact-a") == traces(lore, "Fact A") == []
    assert [past.step.subject for past in watcher.changes.history()] == ["Fact B", "Fact B"]
    project.changes.undo().or_raise()
    assert {entry.id for entry in project.entries()} == set(lore.ids[1:])


@pytest.mark.parametrize(
    "lead", ["Token", "Deploy with " + "care and " * 11], ids=["short", "long"]
)
def test_a_redacted_secret_is_left_nowhere(lab, lead):
    project = lab.open()
    entry = add(project, f"{lead} {SECRET} opens the registry.")
    project.apply([Update(*entry.key, {"body": f"{entry.body} Still."})]).or_raise()
    lab.open()
    outcome = project.apply([Redact(lab.key, (SECRET,))]).or_raise()
    assert traces(lab, SECRET[4:10]) == []
    assert any("[redacted] opens" in body for body, *_ in lab.state())
    assert not outcome.step.undoable


def test_nor_in_what_we_keep_of_other_stores_and_documents(lab):
    world = lab.world
    (other := world.root.with_name("other")).mkdir()
    elsewhere = world.open(other, source="lore")
    gone = add(elsewhere, f"{SECRET} opened the registry.")
    elsewhere.review.mark_reviewed()
    elsewhere.apply([Forget(*gone.key)]).or_raise()
    document = world.write("docs/deploy.md", SECRET)
    assert world.open().search("is:doc deploy")
    document.unlink()
    project = lab.open()
    add(project, f"Token {SECRET} opens the registry.")
    project.apply([Redact(lab.key, (SECRET,))]).or_raise()
    assert traces(lab, SECRET[4:10]) == []


def test_nor_in_a_cut_copy(lore):
    record = lore.open().store(lore.key).sessions_dir / "sent.json"
    files.write_private(record, json.dumps(f"Use {SECRET[:30]}… or ghp_…").encode())
    lore.open().apply([Redact(lore.key, (SECRET,))]).or_raise()
    assert json.loads(record.read_bytes()) == "Use [redacted]… or ghp_…"


def test_a_damaged_journal_or_cache_stops_nothing(lab):
    state, env = lab.state(), lab.world.env
    for top in (env.state_dir, env.cache_dir):
        for name, data in contents(top).items():
            (top / name).write_bytes(data[: len(data) // 3])
    assert lab.state() == state
    project = lab.open()
    project.apply([Add(lab.key, Draft(body="Use pnpm."))]).or_raise()
    project.changes.undo().or_raise()
    assert lab.state() == state


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_our_own_files_are_private(lab):
    lab.open()
    env = lab.world.env
    paths = [path for top in (env.state_dir, env.cache_dir) for path in top.rglob("*")]
    assert {path.stat().st_mode & 0o077 for path in paths} == {0}
