import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual import events

from driving import running
from loresift.change import Forget, Update
from loresift.fields import Field
from loresift.stores.drafts import unsaved
from loresift_tui.editing.field_text import as_text, as_value
from loresift_tui.safe_text import visible
from support import add, contents

BODY = "The column is an integer."


@pytest.fixture
def entry(world):
    return add(world.open(), BODY, title="Prices are whole cents", tags=("db",))


def stored(world):
    return world.open().entries()


async def outside(world, ui, change):
    before = ui.project.stores[0].snapshot
    await asyncio.to_thread(lambda: world.open().apply([change]).or_raise())
    await ui.until(lambda: ui.project.stores[0].snapshot is not before)
    await ui.settle()


async def test_the_first_entry_creates_a_store(world):
    async with running(world) as ui:
        await ui.type("nWebhooks repeat\nHandlers must be idempotent. 幂等")
        assert "35 of 2,048 bytes" in ui.screen
        await ui.press("ctrl+s")
        assert ui.view.entry.title == "Webhooks repeat"
        assert not unsaved(ui.project.stores)
    assert [e.body for e in stored(world)] == ["Handlers must be idempotent. 幂等"]


async def test_an_untouched_form_writes_nothing(world):
    add(world.open(), "form\x0cfeed, line\u2028separator and \x1b[0m")
    before = contents(world.root)
    async with running(world) as ui:
        await ui.press("e", "ctrl+s")
        assert not ui.in_dialog
        assert contents(world.root) == before
        await ui.type("e!")
        await ui.press("ctrl+s")
    assert stored(world)[0].body == "form\x0cfeed, line\u2028separator and \x1b[0m!"


async def test_a_refusal_keeps_the_form_and_the_text(world, entry):
    async with running(world) as ui:
        await ui.press("e")
        ui.app.post_message(events.Paste("many lines\r\n" * 300))
        await ui.see("too long")
        await ui.press("ctrl+s")
        assert "the limit is 2,048" in ui.words
        assert "many lines" in ui.screen
    assert stored(world) == [entry]


async def test_someone_elses_change_to_another_field_is_merged(world, entry):
    async with running(world) as ui:
        await ui.type("e Mine.")
        await outside(world, ui, Update(entry.store, entry.id, {"title": "Their title"}))
        await ui.see("Their title")
        await ui.press("ctrl+s")
    assert [(e.title, e.body) for e in stored(world)] == [("Their title", BODY + " Mine.")]


@pytest.mark.parametrize(
    ("keys", "body"),
    [("m", BODY + " Mine."), ("t", "Theirs."), (["b", "ctrl+s"], BODY + " Mine.\n\nTheirs.")],
)
async def test_a_change_to_the_same_field_shows_both(world, entry, keys, body):
    async with running(world) as ui:
        await ui.type("e Mine.")
        await outside(world, ui, Update(entry.store, entry.id, {"body": "Theirs."}))
        await ui.press("ctrl+s")
        assert "Theirs Theirs. Mine" in ui.words
        await ui.press(*keys)
        assert not ui.in_dialog
    assert stored(world)[0].body == body


async def test_text_for_an_entry_that_was_deleted_becomes_a_new_one(world, entry):
    async with running(world) as ui:
        await ui.type("e Mine.")
        await outside(world, ui, Forget(entry.store, entry.id))
        await ui.press("ctrl+s", "enter")
    assert [(e.body, e.tags) for e in stored(world)] == [(BODY + " Mine.", ("db",))]


async def test_a_draft_is_offered_at_the_next_start_and_merges_what_changed_since(world, entry):
    async with running(world) as ui:
        await ui.type("e Mine.")
    world.open().apply([Update(entry.store, entry.id, {"tags": ("money",)})]).or_raise()
    async with running(world) as ui:
        await ui.see("Unsaved draft")
        await ui.press("enter", "ctrl+s")
    assert [(e.body, e.tags) for e in stored(world)] == [(BODY + " Mine.", ("money",))]


async def test_escape_asks_before_typed_text_is_dropped(world, entry):
    async with running(world) as ui:
        await ui.type("e Mine.")
        await ui.press("escape", "k", "e")
        assert "Mine." in ui.screen
        await ui.press("escape", "d")
        assert not unsaved(ui.project.stores)
    assert stored(world) == [entry]


@pytest.mark.parametrize(
    ("key", "statuses"),
    [("u", ["active"]), ("r", ["active", "superseded"]), ("k", ["active", "active"])],
)
async def test_a_new_entry_that_resembles_one_offers_three_ways(world, entry, key, statuses):
    async with running(world) as ui:
        await ui.type("nPrices are whole cents\nThe column is a big integer.")
        await ui.press("ctrl+s")
        assert "resembles" in ui.screen
        await ui.press(key)
    assert sorted(e.status for e in stored(world)) == statuses
    assert "The column is a big integer." in {e.body for e in stored(world) if e.status == "active"}


async def test_a_successor_starts_from_the_entry_that_it_replaces(world, entry):
    async with running(world) as ui:
        await ui.type("R Or two.")
        await ui.press("ctrl+s")
    old = world.open().find(entry.id)
    assert world.open().find(old.superseded_by).body == BODY + " Or two."


@given(st.text(st.characters() | st.sampled_from("⟦U+01B⟧,\r\n\t\x1b\ud800")))
def test_any_text_survives_a_box(text):
    for field in (Field("body", "text"), Field("title", "line")):
        boxed = as_text(field, text)
        assert visible(boxed) == boxed
        assert as_value(field, boxed) == text


def test_a_comma_inside_an_item_does_not_split_it():
    refs = Field("refs", "list")
    assert as_value(refs, as_text(refs, ("a,b.py",)) + ", c.py") == ("a,b.py", "c.py")
