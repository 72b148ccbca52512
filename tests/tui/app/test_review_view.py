import threading
from contextlib import contextmanager

import pytest
from msgspec.structs import replace

from driving import running
from hosts.loopback import Loopback, completion
from loresift.change import Actor, Add, Forget, Update
from loresift.entry import Draft
from loresift.review import REASONS
from loresift_tui import demo
from loresift_tui.views.review.queue import Item
from support import add, contents

AGENT = Actor("agent", "tool", "s1")
SECRET = "hunter2-Zq81xPl0"
CHATTER = (
    "User thanked the assistant for the help.",
    "The assistant apologised for the confusion.",
    "User confirmed the approach and asked to continue.",
    "The user said it looks good, and told the assistant to go ahead.",
)
PRICES = "Prices are stored as whole cents in an integer column, never as floats."
GOOD = "Run `alembic upgrade head` before `scripts.seed`, which assumes that the tables exist."


def extracted(world, body, *, session="s1", **fields):
    project = world.open(actor=AGENT)
    draft = Draft(body=body, origin="auto", session=session, **fields)
    change = Add(project.destination().key, draft, force=True)
    return project.apply([change]).or_raise().entries[0]


def bodies(world):
    return {entry.body for entry in world.open().entries() if entry.status == "active"}


def order(ui):
    return [item.entry.body for item in ui.view.queue.items]


def current(ui):
    return ui.view.queue.current.entry.body


@contextmanager
def stalled(ui, lane):
    free = threading.Event()
    ui.app.session.run(lane, free.wait)
    try:
        yield
    finally:
        free.set()


@pytest.fixture
def noisy(world):
    for body in (GOOD, *CHATTER):
        extracted(world, body)


@pytest.fixture
def copies(world):
    for tag in ("money", "db", "api"):
        extracted(world, PRICES, tags=(tag,), session=tag)


async def test_each_key_of_a_burst_meets_its_own_item(world, noisy):
    async with running(world) as ui:
        await ui.press("2")
        assert "1 of 4" in ui.screen
        assert "Forget it" in ui.screen
        first = order(ui)
        await ui.type("dK s")
        assert order(ui) == first
        assert "1 forgotten · 1 kept · 1 retired" in ui.words
        await ui.press("g")
        assert current(ui) == first[2]
    assert bodies(world) == {GOOD, first[1], first[2]}
    assert [found.entry.body for found in world.open().review.findings()] == [first[2]]


async def test_verdicts_do_not_wait_for_the_disk_and_outlive_leaving(world, noisy):
    async with running(world) as ui:
        await ui.press("2")
        first = order(ui)
        with stalled(ui, "write"):
            await ui.pilot.press("a", "enter")
            assert "3 of 4" in ui.screen
            assert len(bodies(world)) == 5
            await ui.pilot.press("escape")
    assert bodies(world) == {GOOD, *first[2:]}


async def test_undo_brings_the_item_back_and_redo_passes_it_again(world, noisy):
    async with running(world) as ui:
        await ui.press("2")
        first = order(ui)
        await ui.type("dK")
        await ui.press("u", "u")
        assert (current(ui), len(bodies(world))) == (first[0], 5)
        await ui.press("U")
        assert current(ui) == first[1]
        assert order(ui) == first
    assert first[0] not in bodies(world)


async def test_a_key_right_after_undo_meets_the_item_that_came_back(world, noisy):
    async with running(world) as ui:
        await ui.press("2")
        first = order(ui)
        await ui.type("dduK")
        assert current(ui) == first[2]
    assert bodies(world) == {GOOD, *first[1:]}


async def test_undoing_an_earlier_sitting_goes_to_its_entry(world, noisy):
    async with running(world) as ui:
        await ui.press("2")
        forgotten = current(ui)
        await ui.press("d")
    async with running(world) as ui:
        await ui.press("2", "u")
        assert current(ui) == forgotten


async def test_going_back_changes_a_verdict(world, noisy):
    async with running(world) as ui:
        await ui.press("2")
        first = order(ui)
        await ui.press("d", "k")
        assert "✓ Forgotten" in ui.screen
        await ui.press("K")
        assert current(ui) == first[1]
    assert first[0] in bodies(world)
    assert len(world.open().review.findings()) == 3


async def test_moving_by_habit_and_pinning_judge_nothing(world, noisy):
    async with running(world) as ui:
        await ui.press("2")
        await ui.type("jjkp")
        assert "2 of 4" in ui.screen
        assert ui.view.queue.left() == 4
        assert [entry.body for entry in ui.project.entries() if entry.pinned] == [current(ui)]


async def test_an_agents_writes_move_nothing(world, noisy):
    async with running(world) as ui:
        await ui.press("2", "space")
        first, doomed = order(ui), ui.view.queue.items[2].entry
        extracted(world, f"The admin password is {SECRET}")
        world.open(actor=AGENT).apply([Forget(*doomed.key)]).or_raise()
        await ui.until(lambda: len(order(ui)) == 5 and ui.view.queue.items[2].lapsed)
        assert (order(ui)[:4], current(ui)) == (first, first[1])
        await ui.press("space")
        assert current(ui) == first[3]


async def test_a_text_that_changed_unseen_is_not_forgotten(world, noisy):
    async with running(world) as ui:
        await ui.press("2")
        ui.app.session.watcher.stop()
        entry, better = (
            ui.view.queue.current.entry,
            "Deploys need the VPN, as bastion-2 is private.",
        )
        world.open(actor=AGENT).apply([Update(*entry.key, {"body": better})]).or_raise()
        await ui.press("d")
        assert "✓ forgotten" not in ui.screen
    assert better in bodies(world)


async def test_a_bulk_accept_holds_back_pins_and_is_one_step(world, noisy):
    pinned = extracted(world, "User thanked the assistant and said goodbye.", pinned=True)
    before = bodies(world)
    async with running(world) as ui:
        await ui.press("2", "S")
        assert "4 of 5 ticked" in ui.screen
        assert "pinned" in next(row for row in ui.screen.split("\n") if "[ ]" in row)
        assert bodies(world) == before
        await ui.press("enter")
        assert bodies(world) == {GOOD, pinned.body}
        assert "Accepted 4 findings" in ui.screen
        await ui.press("u")
        assert bodies(world) == before
        await ui.press("S", "space", "enter")
        assert bodies(world) == {GOOD}


async def test_keys_typed_ahead_of_the_list_judge_nothing(world, noisy):
    async with running(world) as ui:
        await ui.press("2")
        with stalled(ui, "read"):
            await ui.pilot.press("S", "d", "enter")
        await ui.settle()
        assert ui.in_dialog
        await ui.press("escape")
    assert len(bodies(world)) == 5


async def test_a_cluster_leaves_one_entry_with_all_the_tags(world, copies):
    async with running(world) as ui:
        await ui.press("2")
        assert "c cluster (2)" in ui.screen
        await ui.press("c", "enter")
        assert "All reviewed." in ui.screen
    (kept,) = world.open().entries()
    assert set(kept.tags) == {"money", "db", "api"}


async def test_copies_accepted_in_a_burst_all_give_their_tags(world, copies):
    async with running(world) as ui:
        await ui.press("2")
        await ui.type("aa")
    (kept,) = world.open().entries()
    assert set(kept.tags) == {"money", "db", "api"}


@pytest.mark.parametrize(("size", "beside"), [((80, 24), True), ((60, 24), False)])
async def test_a_pair_is_side_by_side_where_it_fits(world, copies, size, beside):
    async with running(world, size=size) as ui:
        await ui.press("2")
        row = next(row for row in ui.screen.split("\n") if "This entry" in row)
        assert "The one to keep" in ui.screen
        assert ("The one to keep" in row) == beside


async def test_a_pair_is_laid_out_for_the_width_that_it_gets(world, copies):
    async with running(world, size=(140, 30)) as ui:
        await ui.press("2")
        assert any(
            row[50:].count("Prices are stored as whole") == 2 for row in ui.screen.split("\n")
        )
        await ui.pilot.resize_terminal(60, 30)
        await ui.settle()
        assert not any("This entry" in row and "keep" in row for row in ui.screen.split("\n"))


async def test_merging_can_join_both_texts_in_one_step(world):
    texts = PRICES, PRICES.replace("never as floats", "and never as floats")
    for text in texts:
        extracted(world, text)
    async with running(world) as ui:
        await ui.press("2", "m", "b", "ctrl+s")
        (merged,) = bodies(world)
        assert all(text in merged for text in texts)
        await ui.press("u")
        assert bodies(world) == set(texts)


async def test_text_typed_for_a_merge_outlives_the_app_and_still_merges(world):
    for text in (PRICES, PRICES.replace("never as floats", "and never as floats")):
        extracted(world, text)
    async with running(world) as ui:
        await ui.press("2", "m", "b", "escape")
        assert not ui.in_dialog
        await ui.press("m", "b")
        await ui.type(" Mine.")
        await ui.press("escape", "k", "m", "b")
        assert "Mine." in ui.words
    async with running(world) as ui:
        await ui.see("Unsaved draft")
        await ui.press("enter", "ctrl+s")
    (merged,) = bodies(world)
    assert merged.endswith("floats. Mine.")


async def test_merging_without_a_twin_asks_for_one(world):
    extracted(world, PRICES)
    extracted(world, "User confirmed the approach to prices, and thanked the assistant.")
    async with running(world) as ui:
        await ui.press("2", "m")
        assert "Merge with which entry?" in ui.screen
        await ui.press("enter", "enter")
    assert bodies(world) == {PRICES}


async def test_an_edit_is_a_verdict(world, noisy):
    async with running(world) as ui:
        await ui.press("2")
        first = order(ui)
        await ui.press("e")
        await ui.type("Z")
        await ui.press("ctrl+s")
        assert current(ui) == first[1]
        await ui.press("u")
        assert current(ui) == first[0]
        assert ui.view.queue.left() == 4


async def test_redacting_has_its_own_key_and_asks(world):
    extracted(world, f"The staging database password is {SECRET}")
    async with running(world) as ui:
        await ui.press("2")
        await ui.type("aa\n\n")
        assert not ui.in_dialog
        await ui.press("A", "space", "asterisk", "enter", "R", "enter", "a")
        assert "This can't be undone." in ui.words
        assert "Where copies may remain" in ui.words
        assert SECRET not in ui.screen
        assert SECRET in bodies(world).pop()
        await ui.press("y")
        assert "1 redacted" in ui.screen
    assert not [
        path for path, data in contents(world.home.parent).items() if SECRET.encode() in data
    ]


async def test_the_inbox_shows_what_is_new_and_then_what_changed(world):
    entry = extracted(world, GOOD, title="Seeding")
    add(world.open(), PRICES)
    async with running(world) as ui:
        await ui.press("2")
        assert "No noise was found." in ui.screen
        assert "1 entry is new or changed" in ui.screen
        await ui.press("i")
        assert "Inbox · 1 of 1" in ui.screen
        await ui.press("a", "u")
        assert "Keep it" in ui.screen
        await ui.press("a")
    later = GOOD.replace("before", "after")
    world.open(actor=AGENT).apply([Update(*entry.key, {"body": later})]).or_raise()
    async with running(world) as ui:
        await ui.press("2", "i")
        assert "- Run `alembic upgrade head` before" in ui.screen
        assert "+ Run `alembic upgrade head` after" in ui.screen
        await ui.press("A", "enter")
        assert "All reviewed." in ui.screen
    assert world.open().review.inbox() == []


async def test_the_end_names_the_good_entries_that_got_in(world, tmp_path):
    root, world.env = demo.build(tmp_path / "demo")
    async with running(world, root, size=(100, 50)) as ui:
        project = ui.project
        outside = [entry for entry in project.entries() if project.injection(entry) == "none"]
        await ui.press("2", "A", "enter", "G")
        flagged = project.review.known()
        gained = [e for e in outside if project.injection(e) != "none" and e.key not in flagged]
        assert gained
        assert all(entry.label in ui.screen for entry in gained)
        assert "of context in lore" in ui.screen


@pytest.mark.parametrize("size", [(60, 16), (140, 40)])
async def test_the_whole_sample_can_be_walked_through(world, tmp_path, size):
    root, world.env = demo.build(tmp_path / "demo")
    async with running(world, root, size=size) as ui:
        await ui.press("2")
        count = len(order(ui))
        assert ui.view.queue.current.finding.reason == REASONS[0]
        await ui.type(" " + "a" * (count - 1))
        assert "The end of the queue." in ui.screen
        assert len(ui.project.review.findings()) < count / 4


async def test_an_empty_project_says_so(world):
    async with running(world) as ui:
        await ui.press("2")
        await ui.type("adKkpysemRAcSo g")
        assert "There are no memories to review yet." in ui.screen


async def test_what_rests_on_a_forgotten_entry_is_passed_over(world):
    noise = "User thanked the assistant for the help with `BulkRefund`."
    extracted(world, noise)
    extracted(world, PRICES)
    async with running(world) as ui:
        await ui.press("2")
        queue = ui.view.queue
        (first,) = queue.items
        prices = next(entry for entry in ui.project.entries() if entry.body == PRICES)
        copy = replace(first.finding, entry=prices, of=first.entry, suggestion="merge")
        queue.take_in([Item(first.entry, first.finding), Item(prices, copy)])
        with stalled(ui, "write"):
            await ui.pilot.press("d", "a")
            assert queue.current is None
    assert bodies(world) == {PRICES}


async def test_a_second_opinion_needs_a_model_and_is_only_advice(world, noisy):
    async with running(world) as ui:
        await ui.press("2", "o")
        assert "opinion" not in ui.screen
    said = {"opinions": [{"id": "1", "verdict": "keep", "comment": "[b]Polite\x1b[2J"}]}
    with Loopback(completion(said)) as server:
        world.open().user.save(["model"], {"url": f"{server.url}/v1", "name": "small"})
        async with running(world) as ui:
            await ui.press("2")
            assert "o opinion" in ui.screen
            assert server.requests == []
            await ui.press("o")
            assert r"The model would keep it. [b]Polite\x1b[2J" in ui.words
            assert [body for body in CHATTER if body in str(server.requests[0].body)] == [
                current(ui)
            ]
            await ui.press("O")
            assert sum(body in str(server.requests[1].body) for body in CHATTER) == 3
    assert len(bodies(world)) == 5
