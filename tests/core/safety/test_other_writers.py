"""Other processes, ours and the agent's, write to the same store at the same time."""

import os
import random
from pathlib import Path

import pytest

from loresift.change import Act, Add, Forget, Update
from loresift.doctor import examine, next_fixes
from loresift.entry import Draft
from loresift.storage import files
from loresift.storage.landing import Landing
from support import add, codes

PROCESSES = 24


def sentence(seed):
    return " ".join(random.Random(f"{seed}/{word}").randbytes(4).hex() for word in range(6))


@pytest.fixture
def meanwhile(monkeypatch):
    """Has another writer act once, between our plan and our first rename."""

    def arrange(action):
        land = Landing.land

        def late(landing):
            monkeypatch.setattr(Landing, "land", land)
            action()
            land(landing)

        monkeypatch.setattr(Landing, "land", late)

    return arrange


def replace_in(path, old, new):
    Path(path).write_bytes(Path(path).read_bytes().replace(old, new))


def test_many_processes_adding_and_updating_lose_nothing(lab):
    def work(number):
        project = lab.open()
        own = add(project, sentence(number))
        project.apply([Update(*own.key, {"body": sentence(-number - 1)})]).or_raise()
        return bool(project.apply([Add(lab.key, Draft(body="All say the same thing."))]).step)

    children = [lab.start_child(lambda number=number: work(number)) for number in range(PROCESSES)]
    assert sum(wait() for wait in children) == 1
    live = {body for body, status, _ in lab.state() if status == "active"}
    assert live >= {sentence(-number - 1) for number in range(PROCESSES)}
    assert len(live) == 4 + PROCESSES + 1
    assert len(lab.open().changes.history()) == 1 + 2 * PROCESSES + 1


def test_many_processes_updating_one_entry_lose_no_update(lore):
    def work(tag):
        project = lore.open()
        entry = project.find(lore.ids[0])
        while refusals := project.apply(
            [Update(*entry.key, {"tags": (*entry.tags, tag)}, entry)]
        ).refusals:
            entry = refusals[0].entry
        return tag

    children = [lore.start_child(lambda n=n: work(f"t{n}")) for n in range(PROCESSES)]
    tags = {wait() for wait in children}
    assert set(lore.open().find(lore.ids[0]).tags) == tags
    assert examine(lore.open().stores) == []


def test_a_write_without_a_lock_just_before_our_rename_is_kept(lab, meanwhile):
    project = lab.open()
    path = project.find(lab.ids[3]).path
    meanwhile(lambda: replace_in(path, b"Webhook handlers", b"Webhook workers"))
    project.apply([Forget(lab.key, lab.ids[0]), Act(lab.key, lab.ids[3], "retire")])
    assert any("Webhook workers" in body for body, *_ in lab.state())
    assert not any("Prices" in body and status == "active" for body, status, _ in lab.state())


def test_forget_journals_the_bytes_that_it_really_deleted(lore, meanwhile):
    project = lore.open()
    path = project.find(lore.ids[1]).path
    meanwhile(lambda: replace_in(path, b"seed script", b"fixtures"))
    assert project.apply([Forget(lore.key, id) for id in lore.ids]).step.count == 4
    project.changes.undo().or_raise()
    assert project.find(lore.ids[1]).body == "Migrations run before the fixtures."


def test_a_writer_who_never_stops_makes_us_give_up_cleanly(lore, monkeypatch):
    project, land = lore.open(), Landing.land
    path = project.find(lore.ids[0]).path

    def always_late(landing):
        replace_in(path, b"floats", b"floats!")
        land(landing)

    monkeypatch.setattr(Landing, "land", always_late)
    assert codes(project.apply([Act(lore.key, lore.ids[0], "pin")])) == ["write.raced"]
    assert len(project.changes.history()) == 1
    assert len(lore.files()) == 5


@pytest.mark.parametrize(
    ("created", "refused", "notes"),
    [("2001", ["entry.duplicate"], []), ("2999", [], ["entry.near-duplicate"])],
)
def test_of_twins_that_raced_the_earlier_wins(lore, meanwhile, created, refused, notes):
    project = lore.open()
    twin = f"---\nid: theirs\ncreated: {created}-01-01\n---\nuse PNPM"
    meanwhile(lambda: lore.world.write(".dsh/lore/entries/twin--theirs.md", twin))
    outcome = project.apply([Add(lore.key, Draft(body="Use pnpm."))])
    assert (codes(outcome), [note.code for note in outcome.notes]) == (refused, notes)
    assert project.find("theirs")
    assert len(project.entries()) == 6 - len(refused)
    assert len(project.changes.history()) == 2 - len(refused)


def test_history_does_not_take_an_outside_edit_for_a_step_that_never_landed(lore):
    def die_before_the_rename():
        Landing.land = lambda _: os.kill(os.getpid(), 9)
        lore.open().apply([Forget(lore.key, lore.ids[0]), Act(lore.key, lore.ids[1], "pin")])

    lore.in_child(die_before_the_rename)
    for id in lore.ids[:2]:
        replace_in(lore.open().find(id).path, b"Fact", b"Rule")
    assert len(lore.open().changes.history()) == 1


def test_a_checkout_that_swaps_thousands_of_files_is_followed(world):
    def check_out(numbers, word):
        for path in world.root.glob(".dsh/lore/entries/*"):
            path.unlink()
        for n in numbers:
            world.write(f".dsh/lore/entries/n--{n:06}.md", f"---\nid: {n:06}\n---\n{word} {n}")

    check_out(range(2000), "main")
    project = world.open()
    seen = project.find("001500")
    check_out(range(1000, 3000), "next")
    assert codes(project.apply([Forget(*seen.key, seen)])) == ["entry.conflict"]
    assert {entry.body for entry in project.entries()} == {f"next {n}" for n in range(1000, 3000)}


@pytest.mark.parametrize("lab", ["memoir", "atoms"], indirect=True)
def test_the_doctor_clears_a_dead_lock_but_not_a_live_one(lab):
    with lab.open().store(lab.key).source.lock():
        (lock,) = (path for path in lab.files() if path.name.endswith(".lock"))
        assert not any(found.fix for found in examine(lab.open().stores) if found.path == str(lock))
    files.create(lock, b"", None)
    os.utime(lock, (1_700_000_000, 1_700_000_000))
    project = lab.open()
    assert [found.path for found in examine(project.stores)].count(str(lock)) == 1
    project.apply(next_fixes(examine(project.stores)), "fix").or_raise()
    assert not lock.exists()
