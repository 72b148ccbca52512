import sys

import pytest

from driving import running
from loresift.stores.drafts import unsaved
from support import contents

TO_FIRST_STEP = ("6", *"jjjjj")


def update(world, **patch):
    project = world.open()
    project.workspaces.save(project.workspace().update(patch)).or_raise()


def stored(world, section):
    return world.open().workspace().state().items[section]


def steps(world):
    return [item["step"] for item in stored(world, "next")]


@pytest.fixture
def started(world):
    update(world, task="Partial refunds", next=["Add the form", "Ship [it]", "Tell support"])


async def test_it_says_how_to_start_and_is_offered_once_started(world):
    async with running(world, size=(100, 24)) as ui:
        assert "State" not in ui.screen
        await ui.press("6")
        assert "n starts it with a task" in ui.words
        assert contents(world.root) == {}
        await ui.press("n")
        await ui.type("Partial refunds\n")
        await ui.see("Revision 1")
        await ui.press("1")
        assert "6 State" in ui.screen
    assert stored(world, "task")[0]["title"] == "Partial refunds"


@pytest.mark.usefixtures("started")
async def test_items_are_edited_added_moved_removed_and_brought_back(world):
    async with running(world, size=(60, 16)) as ui:
        await ui.press(*TO_FIRST_STEP, "e")
        await ui.type(" today\n")
        await ui.press("n")
        await ui.type("Rest\n")
        assert steps(world) == ["Add the form today", "Ship [it]", "Tell support", "Rest"]
        await ui.type("[[[")
        await ui.until(lambda: steps(world)[0] == "Rest")
        await ui.settle()
        await ui.type("dd")
        await ui.until(lambda: steps(world) == ["Ship [it]", "Tell support"])
        await ui.press("u", "u")
        assert steps(world) == ["Rest", "Add the form today", "Ship [it]", "Tell support"]
        await ui.see("Rest")


@pytest.mark.usefixtures("started")
async def test_text_typed_ahead_of_a_write_reaches_the_form(world):
    async with running(world) as ui:
        await ui.press(*TO_FIRST_STEP)
        await ui.type("dnadded\n")
        await ui.until(lambda: not ui.in_dialog)
        await ui.press("home")
        await ui.type("nblock\nDown\n")
        await ui.see("Blockers 1")
    assert steps(world) == ["Ship [it]", "Tell support", "added"]
    assert stored(world, "blockers") == ({"text": "Down"},)


@pytest.mark.usefixtures("started")
async def test_a_stale_revision_writes_nothing_and_keeps_the_text(world):
    async with running(world) as ui:
        await ui.press(*TO_FIRST_STEP, "j", "e")
        await ui.type(" now")
        update(world, next=["Theirs"], remove=[{"field": "next", "match": "Add"}])
        before = contents(world.root)
        await ui.press("enter")
        assert "from revision 1 to 2" in ui.words
        await ui.press("escape")
        assert "Ship [it] now" in ui.screen
        assert contents(world.root) == before
        await ui.press("enter", "enter")
    assert steps(world) == ["Ship [it] now", "Tell support", "Theirs"]


@pytest.mark.usefixtures("started")
async def test_a_clash_in_one_field_shows_both(world):
    async with running(world) as ui:
        await ui.press("6", "j", "e")
        await ui.type(" by line")
        update(world, task={"title": "Whole refunds", "phase": "two"})
        await ui.press("enter", "enter")
        assert "Whole refunds" in ui.words
        await ui.press("escape", "enter")
        assert "Someone else changed the title too" in ui.words
        await ui.press("m")
    (task,) = stored(world, "task")
    assert (task["title"], task["phase"]) == ("Partial refunds by line", "two")


@pytest.mark.usefixtures("started")
async def test_an_item_removed_meanwhile_is_saved_as_a_new_one(world):
    async with running(world) as ui:
        await ui.press(*TO_FIRST_STEP, "e")
        await ui.type("!")
        update(world, remove=[{"field": "next", "match": "Add"}])
        await ui.press("enter", "enter")
    assert steps(world) == ["Ship [it]", "Tell support", "Add the form!"]


@pytest.mark.usefixtures("started")
async def test_a_refusal_leaves_the_form_open(world):
    async with running(world) as ui:
        await ui.press(*TO_FIRST_STEP, "n", "tab")
        await ui.type("No step yet\n")
        assert ui.in_dialog
        assert "No step yet" in ui.screen
    assert len(steps(world)) == 3


@pytest.mark.usefixtures("started")
async def test_a_handoff_outlives_the_app_as_a_draft(world):
    async with running(world) as ui:
        await ui.press("6", "w")
        await ui.type("The API is done.\nThe form isn't.")
    async with running(world) as ui:
        await ui.see("Unsaved draft")
        await ui.press("escape", "n")
        assert "API" not in ui.screen  # it is no draft of a new memory
        await ui.press("escape", "6", "w", "tab", "right", "ctrl+s")
        await ui.see("Handed off just now")
        await ui.press("G", "k")
        assert "Changed: progress" in ui.words
    (progress,) = stored(world, "progress")
    assert (progress["summary"], progress["verifiedBy"]) == (
        "The API is done.\nThe form isn't.",
        "test",
    )
    assert unsaved(world.open().candidates.values()) == []


@pytest.mark.usefixtures("started")
async def test_a_draft_is_taken_up_at_the_start(world):
    async with running(world) as ui:
        await ui.press(*TO_FIRST_STEP, "e")
        await ui.type(" soon")
    update(world, next=["Theirs"])
    async with running(world) as ui:
        await ui.see("Add the form soon")
        await ui.press("enter", "enter")
    assert steps(world) == ["Add the form soon", "Ship [it]", "Tell support", "Theirs"]


@pytest.mark.usefixtures("started")
def test_the_users_editor_gets_every_field(world, monkeypatch):
    from loresift_tui.editing.external import run_editor
    from loresift_tui.editing.part_edit import PartEdit

    project = world.open(source="atoms")
    edit = PartEdit(project.destination(), project.workspace().note, None)
    script = world.write(
        "e.py", "import sys; open(sys.argv[1], 'w').write('verifiedBy: test\\n---\\nA\\nB')"
    )
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{script}"')
    run_editor(edit)
    assert edit.texts == {"summary": "A\nB", "verifiedBy": "test"}


async def test_unreadable_state_is_reported_and_left_alone(world):
    world.write(".dsh-memory/state/current.json", "{")
    before = contents(world.root)
    async with running(world) as ui:
        await ui.press("6", "n", "w", "e", "d")
        assert "left untouched" in ui.words
        assert not ui.in_dialog
        await ui.press("3")
        assert "not sent" in ui.words
    assert contents(world.root) == before


@pytest.mark.usefixtures("started")
async def test_it_follows_an_agents_update(world):
    async with running(world) as ui:
        await ui.press("6")
        update(world, blockers=["Staging is down"])
        await ui.see("Staging is down")


@pytest.mark.usefixtures("started")
async def test_context_shows_the_baseline_and_what_a_budget_drops(world):
    update(world, invariants=["Cents are whole. " * 400])
    async with running(world, size=(140, 40)) as ui:
        await ui.press("3", "home")
        await ui.see("atoms baseline L1")
        assert "Task: Partial refunds" in ui.words
        assert "The budget drops: invariants." in ui.words
        await ui.press("B")
        await ui.type("1\n")
        await ui.see("atoms baseline L0")
        await ui.press("j")
        assert "sent whole or not at all" in ui.words
        await ui.press("escape")
        await ui.see("atoms baseline L1")
