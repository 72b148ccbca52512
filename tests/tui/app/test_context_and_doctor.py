import re
from pathlib import Path

import pytest

from driving import running
from loresift_tui import demo
from support import SHARED, add, contents, copy_writable, needs_shared


@pytest.fixture
def crowded(world):
    """Room for about two of its five entries."""
    for number, name in enumerate(("Alpha", "Bravo", "Charlie", "Delta", "Echo")):
        project = world.open(now=1_700_000_000_000 - number * 60_000)
        add(project, f"{name} " * 40, title=f"{name} has a long title, " + "very long, " * 9)
    project.user.save(["lore"], {"maxInjectBytes": 1200})
    return world.open()


def sent(world):
    project = world.open()
    return [e.title.split()[0] for e in project.entries() if project.injection(e) != "none"]


async def test_context_shows_the_text_the_cut_and_each_reason(world, crowded):
    async with running(world, size=(140, 40)) as ui:
        await ui.press("3")
        assert "<system-reminder>" in ui.screen
        assert f"the cut: {5 - len(sent(world))} left out" in ui.screen
        assert "Not sent" in next(row for row in ui.screen.split("\n") if "○ Echo" in row)


async def test_a_trial_budget_is_not_saved(world, crowded):
    before = contents(world.home / ".config")
    async with running(world) as ui:
        await ui.press("3")
        await ui.type("Blots\n")
        assert "must be a number" in ui.words
        await ui.press("ctrl+u")
        await ui.type("9000\n")
        assert "the cut" not in ui.screen.replace("to the cut", "")
        assert "of 9,000 bytes" in ui.screen
        await ui.press("escape")
        assert "left out" in ui.screen
    assert contents(world.home / ".config") == before


async def test_bringing_in_first_shows_what_would_make_room(world, crowded):
    before = sent(world)
    async with running(world) as ui:
        await ui.press("end", "b")
        assert "Makes room" in ui.screen
        assert sent(world) == before
        await ui.press("enter")
    assert sent(world)[0] == "Echo"


async def test_a_setting_is_checked_saved_followed_and_reset(world, crowded):
    async with running(world) as ui:
        await ui.press("comma")
        assert "settings.toml" in ui.words.replace(" ", "")
        await ui.type("\n-5\n")
        assert "at least 0" in ui.words
        await ui.press("ctrl+u")
        await ui.type("900\n")
        assert "of 900 bytes" in ui.screen
        await ui.press("r")
    assert len(sent(world)) == 5


async def test_the_doctor_shows_a_fix_as_a_diff_and_makes_it_undoably(world, crowded):
    index = world.root / ".dsh/lore/INDEX.md"
    Path(crowded.entries()[0].path).unlink()
    async with running(world, size=(140, 40)) as ui:
        await ui.press("4")
        assert "- - [" in ui.screen
        await ui.press("f")
        assert "Alpha" not in index.read_text()
        await ui.press("u")
        assert "Alpha" in index.read_text()


@pytest.mark.parametrize("size", [(60, 16), (140, 40)])
async def test_every_row_of_every_view_of_the_demo_can_be_read(world, tmp_path, size):
    root, world.env = demo.build(tmp_path / "demo")
    async with running(world, root, size=size) as ui:
        for key in ("1", "3", "4", "5", "H", "comma", "P"):
            await ui.press(key)
            assert ui.view.list.rows or key == "H"
            for row in range(len(ui.view.list.rows)):
                ui.view.list.move_to(row)
                ui.view.read_current()
                ui.view.page.action_end()
            await ui.settle()


async def test_a_request_shows_what_it_recalls(world, tmp_path):
    root, world.env = demo.build(tmp_path / "demo")
    async with running(world, root, source="atoms") as ui:
        await ui.press("3")
        waiting = next(e for e in ui.project.entries() if ui.project.injection(e) == "on-demand")
        await ui.type(f"/{waiting.body[:60]}\n")
        assert f"● {waiting.body[:20]}" in ui.screen
        assert "score" in ui.screen


@needs_shared
async def test_a_rule_past_the_cut_is_found_explained_and_brought_in(world, tmp_path):
    store = copy_writable(SHARED / "real/umrs/rust-developer", tmp_path / "rust-developer")
    before = contents(store)
    async with running(world, store) as ui:
        await ui.type("/set_var\n")
        assert "○" in ui.screen.split("\n")[3]
        await ui.press("b", "enter")
        assert "set_var" in world.open(store).stores[0].selection().text
        await ui.press("u")
    assert contents(store) == before


async def test_our_own_settings_are_changed_and_undone_like_a_stores(world, crowded):
    async with running(world) as ui:
        await ui.press("comma", "end", "k", "k")
        await ui.type("\nhttp://localhost:11434/v1\n")
        assert world.json("settings", "model.url")[0]["value"] == "http://localhost:11434/v1"
        await ui.press("u")
    assert world.open().user.table("model") == {}


async def test_a_credential_that_only_its_title_gives_away_is_masked_in_every_view(world):
    value = "Zq81xPl0Vb7Kd93MnRt5Yw2E"
    add(world.open(), value, title="Maps API key", tags=("maps",))
    add(world.open(), value + " too", title="Maps API key", force=True)
    async with running(world, size=(140, 40)) as ui:
        for keys in ("1", "2", "m", ["escape", "3"], "j", "H", "j", "5"):
            await ui.press(*keys)
            assert value[:8] not in ui.screen
        await ui.press("1", "e", "space")
        await ui.press("escape", "k")
    async with running(world) as ui:
        await ui.see("Unsaved draft")
        assert value[:8] not in ui.screen


@pytest.mark.parametrize("width", [60, 80])
async def test_a_narrow_status_line_still_says_what_entered_and_left(world, crowded, width):
    async with running(world, size=(width, 24)) as ui:
        await ui.press("end", "p")
        status = ui.screen.split("\n")[-2]
        assert re.search(r"Pinned “Ech.*context: 1 in, 2 out · u undo", status)


async def test_doctor_names_each_store_and_shows_a_fix_on_a_small_screen(world):
    for name in ("planner", "tester"):
        folder = f".claude/agent-memory/{name}"
        world.write(f"{folder}/MEMORY.md", "- [Port](port.md) - which port\n")
        world.write(f"{folder}/port.md", "---\nname: port\ndescription: See bug #4\n---\nUse 81.\n")
    async with running(world) as ui:
        await ui.press("4")
        assert "! planner YAML cuts" in ui.screen
        assert "! tester YAML cuts" in ui.screen
        assert '+ description: "See bug #4"' in ui.screen


async def test_the_footer_of_context_follows_the_cursor(world, crowded):
    async with running(world, size=(140, 40)) as ui:
        await ui.press("3", "j")
        assert "p pin" in ui.screen
        await ui.press("k")
        assert "p pin" not in ui.screen
