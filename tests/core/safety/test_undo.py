import os
import time
from pathlib import Path

import pytest

from loresift.change import Act, Actor, Add, Forget, Supersede, Update, replace_file
from loresift.entry import Draft
from loresift.reason import Refusal
from support import add, codes

AGENT = Actor("agent", "tool", "s1")


def refusal_of(action):
    with pytest.raises(Refusal) as caught:
        action()
    return caught.value.reason.code


def edit_by_hand(entry, old, new):
    path = Path(entry.path)
    assert old in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


CHANGES = {
    "add": lambda key, ids: [Add(key, Draft(body="Staging resets every night."))],
    "replace": lambda key, ids: [Add(key, Draft(body="Prices are in mills."), supersedes=ids[0])],
    "supersede": lambda key, ids: [Supersede(key, ids[0], ids[1])],
    "edit": lambda key, ids: [Update(key, ids[1], {"body": "Seeds come first now."})],
    "retire": lambda key, ids: [Act(key, ids[2], "retire")],
    "forget all": lambda key, ids: [Forget(key, id) for id in ids],
    "edit, then forget": lambda key, ids: [
        Update(key, ids[0], {"body": "Short-lived."}),
        Forget(key, ids[0]),
    ],
}


@pytest.mark.parametrize("name", CHANGES)
def test_undo_and_redo_after_restarts_give_back_the_very_bytes(lab, name):
    before, entries = lab.files(), lab.open().entries()
    lab.open().apply(CHANGES[name](lab.key, lab.ids)).or_raise()
    after = lab.files()
    assert after != before
    for _ in range(2):
        lab.open().changes.undo().or_raise()
        assert (lab.files(), lab.open().entries()) == (before, entries)
        lab.open().changes.redo().or_raise()
        assert lab.files() == after


def test_undoing_the_first_step_leaves_no_entry_and_nothing_more_to_undo(lab):
    lab.open().changes.undo().or_raise()
    assert lab.files() == {}
    assert refusal_of(lab.open().changes.undo) == "undo.nothing"


def test_undo_keeps_what_an_agent_wrote_meanwhile(lab):
    before = lab.state()
    lab.open().apply([Forget(lab.key, id) for id in lab.ids[:2]]).or_raise()
    add(lab.open(actor=AGENT), "The agent learnt this.")
    lab.open().changes.undo().or_raise()
    assert lab.state() == sorted([*before, ("The agent learnt this.", "active", False)])


def test_an_agents_step_is_undone_only_by_its_id(lab):
    before = lab.state()
    step = lab.open(actor=AGENT).apply([Forget(lab.key, lab.ids[0])]).step
    changes = lab.open().changes
    changes.undo(step.id).or_raise()
    assert lab.state() == before
    assert refusal_of(lambda: changes.undo(step.id)) == "undo.already"
    assert [(p.step.action, p.step.actor.kind, p.undone) for p in changes.history()] == [
        ("undo", "person", False),
        ("do", "agent", True),
        ("do", "person", False),
    ]


def test_each_app_undoes_its_own_step_first(lab):
    one, other = lab.open(), lab.open()
    add(one, "The first app wrote this.")
    add(other, "Another window had something to say.")
    one.changes.undo().or_raise()
    bodies = {body for body, *_ in lab.state()}
    assert "The first app wrote this." not in bodies
    assert "Another window had something to say." in bodies


def test_a_refusal_stops_only_its_own_change_unless_the_batch_is_atomic(lab):
    project, before = lab.open(), lab.files()
    changes = [Forget(lab.key, "absent"), Forget(lab.key, lab.ids[0])]
    assert project.apply(changes, atomic=True).step is None
    assert lab.files() == before
    outcome = project.apply(changes)
    assert (codes(outcome), outcome.step.count) == (["entry.not-found"], 1)


def test_what_if_and_diffs_write_nothing(lab):
    project, before = lab.open(), lab.files()
    changes = [Forget(lab.key, lab.ids[0])]
    assert project.changes.what_if(changes).step is None
    assert any("Prices are" in diff.before for diff in project.changes.diffs(changes))
    assert (lab.files(), len(project.changes.history())) == (before, 1)


def test_edits_of_different_fields_merge_and_of_the_same_field_conflict(lore):
    project = lore.open()
    base = project.find(lore.ids[0])
    edit_by_hand(base, "whole cents", "mills")
    merged = project.apply([Update(*base.key, {"title": "Money"}, base)]).or_raise().entries[0]
    assert (merged.title, merged.body) == ("Money", "Prices are mills, never floats.")
    for change in (Update(*base.key, {"body": "Mine."}, base), Forget(*base.key, base)):
        (refusal,) = project.apply([change]).refusals
        assert (refusal.reason.code, refusal.entry) == ("entry.conflict", merged)


def test_two_writers_who_want_the_same_list_do_not_conflict(lore):
    base = lore.open().find(lore.ids[0])
    for _ in range(2):
        assert codes(lore.open().apply([Update(*base.key, {"tags": ["db"]}, base)])) == []


@pytest.mark.parametrize("content", [None, b"---\nid: broken\n"])
def test_an_update_neither_revives_a_deleted_file_nor_overwrites_a_broken_one(lore, content):
    project = lore.open()
    path = Path(project.find(lore.ids[0]).path)
    path.unlink() if content is None else path.write_bytes(content)
    before = lore.files()
    assert codes(project.apply([Act(lore.key, lore.ids[0], "pin")])) == ["entry.not-found"]
    assert lore.files() == before


def test_undo_reverts_its_own_field_and_keeps_a_later_edit_of_another(lore):
    project = lore.open()
    entry = project.apply([Update(lore.key, lore.ids[0], {"title": "Money"})]).entries[0]
    edit_by_hand(entry, "whole cents", "mills")
    (entry,) = project.changes.undo().or_raise().entries
    assert (entry.title, entry.body) == ("Fact A", "Prices are mills, never floats.")


def test_a_batch_undoes_what_it_can_names_the_rest_and_can_be_tried_again(lore):
    project, before = lore.open(), lore.files()
    done = project.apply([Update(lore.key, id, {"tags": ["ours"]}) for id in lore.ids])
    edit_by_hand(done.entries[1], "ours", "theirs")
    assert codes(project.changes.undo()) == ["undo.moved-on"]
    assert [project.find(id).tags for id in lore.ids] == [(), ("theirs",), (), ()]
    edit_by_hand(done.entries[1], "theirs", "ours")
    project.changes.undo(done.step.id).or_raise()
    assert lore.files() == before


def test_undo_never_deletes_an_entry_changed_since_and_then_moves_on(lore):
    project = lore.open()
    project.apply([Act(lore.key, lore.ids[0], "pin")])
    entry = add(project, "Use yarn.")
    edit_by_hand(entry, "\nUse yarn.", "\nUse pnpm.")
    assert codes(project.changes.undo()) == ["undo.changed-since"]
    project.changes.undo().or_raise()
    assert (project.find(entry.id).body, project.find(lore.ids[0]).pinned) == ("Use pnpm.", False)


def test_a_step_that_was_taken_back_by_hand_does_not_bar_the_way_after_a_restart(lore):
    os.unlink(add(lore.open(), "Use yarn.").path)
    assert refusal_of(lore.open().changes.undo) == "undo.no-effect"
    assert [past.undone for past in lore.open().changes.history()] == [True, False]
    assert lore.open().changes.undo().step.count == 4


def test_undo_skips_the_duplicate_and_size_checks(lore):
    project = lore.open()
    lore.world.write(".dsh/lore/entries/big--bigbig.md", "---\nid: bigbig\n---\n" + "x" * 5000)
    project.apply([Forget(lore.key, "bigbig"), Forget(lore.key, lore.ids[0])]).or_raise()
    add(lore.open(actor=AGENT), "Prices are whole cents, never floats.")
    project.changes.undo().or_raise()
    assert len(project.entries()) == 6


def test_a_new_change_ends_what_can_be_redone(lore):
    project = lore.open()
    project.changes.undo()
    add(project, "Use pnpm.")
    assert refusal_of(project.changes.redo) == "redo.nothing"


def test_history_keeps_its_order_when_the_clock_is_put_back(lore, monkeypatch):
    an_hour_ago = time.time_ns() - 3600 * 10**9
    monkeypatch.setattr(time, "time_ns", lambda: an_hour_ago)
    add(lore.open(), "Use pnpm.")
    assert lore.open().changes.undo().step.subject == "Use pnpm."
    assert lore.open().changes.undo().step.count == 4


def test_one_step_can_span_two_stores(lore):
    add(lore.world.open(source="atoms"), "Kept as an atom.")
    project, before = lore.world.open(), lore.files()
    assert project.apply([Forget(*entry.key) for entry in project.entries()]).step.count == 5
    lore.open().changes.undo().or_raise()  # sees only its own store's share
    lore.world.open().changes.undo().or_raise()
    assert lore.files() == before


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_modes_outlast_an_edit_a_deletion_and_their_undo(lore):
    project = lore.open()
    paths = [Path(project.find(id).path) for id in lore.ids[:2]] + [lore.world.write("x", "key")]
    for path in paths:
        path.chmod(0o600)
    changes = [Act(lore.key, lore.ids[0], "pin"), Forget(lore.key, lore.ids[1])]
    project.apply([*changes, replace_file(lore.key, paths[2], "key", None)]).or_raise()
    project.changes.undo().or_raise()
    assert [path.stat().st_mode & 0o777 for path in paths] == [0o600] * 3


def test_a_second_change_to_one_file_is_refused_and_does_not_erase_the_first(lore):
    project, path = lore.open(), lore.world.write("notes.txt", "old")
    changes = [replace_file(lore.key, path, "old", new) for new in ("first", "second")]
    assert codes(project.apply(changes)) == ["record.conflict"]
    assert path.read_text() == "first"
    entry = project.find(lore.ids[0])
    rewrite = replace_file(lore.key, entry.path, Path(entry.path).read_text(), "gone")
    assert codes(project.apply([Act(*entry.key, "pin"), rewrite])) == ["record.same-file"]


@pytest.mark.parametrize("format", ["lore", "claude"])
@pytest.mark.parametrize("target_changes", [False, True])
def test_a_forgotten_link_comes_back_as_one_while_its_target_is_the_same(
    world, format, target_changes
):
    project = world.open(source=format)
    entry = add(project, "Prices are whole cents.")
    path = Path(entry.path)
    target = path.rename(path.with_name("shared.txt"))
    path.symlink_to(target.name)
    project.apply([Forget(entry.store, entry.id)]).or_raise()
    if target_changes:
        target.write_text("Something else")
    project.changes.undo().or_raise()
    assert (path.is_symlink(), project.find(entry.id).body) == (not target_changes, entry.body)


@pytest.mark.parametrize("format", ["lore", "claude"])
def test_a_title_made_from_the_body_follows_it_and_comes_back(world, format):
    project = world.open(source=format)
    entry = add(project, "Prices are euros.")
    project.apply([Update(entry.store, entry.id, {"body": "Prices are yen."})]).or_raise()
    assert project.find(entry.id).title == "Prices are yen."
    assert "Prices are euros" not in project.destination().selection().text
    project.changes.undo().or_raise()
    assert project.find(entry.id).title == "Prices are euros."


def test_an_undo_is_named_after_the_same_entry_as_its_step(lab):
    project = lab.open()
    done = project.apply(CHANGES["replace"](lab.key, lab.ids)).or_raise()
    assert project.changes.undo().step.subject == done.step.subject
