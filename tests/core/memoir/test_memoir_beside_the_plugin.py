import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from loresift.change import Act, Add, Forget, Supersede, Update
from loresift.entry import Draft
from loresift.sources.memoir import lock
from support import add, codes, contents


def plugin(memoir, count):
    writer = Path(__file__).with_name("plugin_writer.py")
    return subprocess.Popen([sys.executable, writer, memoir.path, memoir.world.root, str(count)])


def ended_pid():
    process = subprocess.Popen([sys.executable, "-c", ""])
    process.wait()
    return process.pid


def lock_of(pid, age):
    return json.dumps({"pid": pid, "createdAt": time.time() * 1000 - age, "nonce": "ab"})


def test_400_racing_writes_lose_nothing(memoir):
    memoir.write()
    project = memoir.open()
    with plugin(memoir, 200) as theirs:
        for number in range(200):
            add(project, f"ours {number}", force=True)
    assert theirs.returncode == 0
    expected = [f"{who} {number}" for who in ("ours", "theirs") for number in range(200)]
    assert sorted(item["content"] for item in memoir.stored()) == sorted(expected)
    assert os.listdir(memoir.home) == [memoir.path.name]


@pytest.mark.parametrize(
    "changes",
    [
        lambda store, ids: [Forget(store, id) for id in (ids[2], ids[0], ids[1], ids[4])],
        lambda store, ids: [
            Update(store, ids[1], {"title": "New", "tags": ["a"], "importance": 5})
        ],
        lambda store, ids: [Add(store, Draft(body="Its successor."), supersedes=ids[3])],
        lambda store, ids: [Supersede(store, ids[0], ids[1]), Act(store, ids[2], "retire")],
    ],
)
def test_undo_after_the_plugin_wrote_keeps_both(memoir, changes):
    memoir.write(*map(memoir.item, range(5)))
    project = memoir.open()
    [store] = project.stores
    before = list(store.entries.values())
    project.apply(changes(store.key, list(store.entries))).or_raise()
    assert plugin(memoir, 1).wait() == 0
    memoir.open().changes.undo().or_raise()
    *ours, theirs = memoir.open().stores[0].entries.values()
    assert (ours, theirs.body) == (before, "theirs 0")


def test_undo_keeps_another_field_that_the_plugin_changed(memoir):
    memoir.write(memoir.item(1, " as it was "), memoir.item(2))
    project = memoir.open()
    old, new = (project.find(f"{number:012x}") for number in (1, 2))
    project.apply(
        [Update(old.store, old.id, {"body": "Ours"}), Supersede(old.store, old.id, new.id)]
    )
    memoir.write(*({**item, "importance": 1} for item in memoir.stored()))
    project.changes.undo().or_raise()
    assert [
        (i["content"], i["status"], i["importance"], "supersedes" in i) for i in memoir.stored()
    ] == [
        (" as it was ", "active", 1, False),
        ("Fact number 2.", "active", 1, False),
    ]


def test_an_edit_of_a_field_that_moved_on_is_a_conflict(memoir):
    memoir.write(memoir.item(1))
    project = memoir.open()
    [base] = project.entries()
    memoir.write(memoir.item(1, "Theirs."))
    outcome = project.apply([Update(base.store, base.id, {"body": "Ours."}, base)])
    assert (codes(outcome), memoir.stored()[0]["content"]) == (["entry.conflict"], "Theirs.")


@pytest.mark.parametrize("holder", ["alive", "young", "empty", "malformed"])
def test_a_lock_that_is_not_stale_is_respected(memoir, monkeypatch, holder):
    monkeypatch.setattr(lock, "TIMEOUT_SECONDS", 0.05)
    memoir.write(memoir.item(1))
    held = {
        "alive": lock_of(os.getpid(), 120_000),
        "young": lock_of(ended_pid(), 0),
        "empty": "",
        "malformed": '{"pid": 0, "createdAt": 0, "nonce": "ab"}',
    }
    memoir.lock.write_text(held[holder])
    before, project = contents(memoir.home), memoir.open()
    assert codes(project.apply([Forget(*project.entries()[0].key)])) == ["lock.held"]
    assert contents(memoir.home) == before


def test_a_stale_lock_is_reclaimed(memoir):
    memoir.lock.write_text(lock_of(ended_pid(), 120_000))
    add(memoir.open(), "Written all the same.")
    assert (len(memoir.stored()), memoir.lock.exists()) == (1, False)


def test_our_lock_is_one_that_the_plugin_can_judge(memoir):
    with memoir.open().destination().source.lock():
        content = memoir.lock.read_bytes()
    assert list(json.loads(content)) == ["pid", "createdAt", "nonce"]
    assert lock.owner(content)[0] == os.getpid()
    assert not lock.is_stale(content)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b'{"version": 4, "projects": {"/a": {"entr', "memoir.not-json"),
        (b'{"version": 5, "projects": {}}', "memoir.version"),
        (b"[" * 100_000, "memoir.not-json"),
        (b"null", "memoir.not-a-store"),
        (b'{\n<<<<<<< HEAD\n"a": 1', "file.merge-conflict"),
        ('{"projects": {}}'.encode("utf-16"), "file.not-utf8"),
    ],
    ids=range(6),
)
def test_a_store_that_turns_bad_is_reported_and_left(memoir, data, code):
    memoir.write(memoir.item(1))
    project = memoir.open()
    [entry], good = project.entries(), memoir.path.read_bytes()
    memoir.path.write_bytes(data)
    assert codes(project.apply([Forget(*entry.key)])) == [code]
    assert [problem.reason.code for problem in project.problems()] == [code]
    assert contents(memoir.home) == {memoir.path.name: data}
    memoir.path.write_bytes(good)
    assert project.refresh()
    assert project.entries() == [entry]


def test_a_corrupt_store_bars_a_new_entry_only_where_it_names_the_project(memoir, world):
    memoir.path.write_text('{"projects": {"/elsewhere": {"entr')
    assert world.open().destination().source.format == "lore"
    memoir.path.write_text('{"projects": {' + json.dumps(str(world.root)) + ': {"entr')
    assert world.open().destination().source.format == "memoir"
