import asyncio

import pytest
from textual import events

from driving import running
from loresift.change import Act, Forget, Supersede
from support import add, contents

FACTS = {
    "Migrations run first": "Run `alembic upgrade head` before the seed script.",
    "Prices are whole cents": "The column is an integer; floats are never used for money.",
    "不要直接改生成的代码": "api/generated 下的文件由脚本生成。",
}


@pytest.fixture
def shop(world):
    for number, (title, body) in enumerate(FACTS.items()):
        project = world.open(now=1_700_000_000_000 - number * 60_000)
        add(project, body, title=title, tags=("db",) * (number < 2))
    return world.open()


def titles(world):
    return sorted(entry.title for entry in world.open().entries())


async def test_it_opens_on_the_first_entry_and_says_why_it_is_sent(world, shop):
    async with running(world) as ui:
        assert "3 of 3 reach the agent" in ui.screen
        assert "alembic upgrade head before the seed script" in ui.words
        assert "Sent whole" in ui.words
        await ui.press("j")
        assert "floats are never used" in ui.words


async def test_forget_acts_at_once_and_undo_restores_every_byte_after_a_restart(world, shop):
    before = contents(world.root)
    async with running(world) as ui:
        await ui.press("d")
        assert "Migrations run first" not in titles(world)
        assert "u undo" in ui.screen
        assert ui.view.entry.title == "Prices are whole cents"
    async with running(world) as ui:
        await ui.press("u")
        assert contents(world.root) == before
        assert ui.view.entry.title == "Migrations run first"
        await ui.press("U")
        assert "Migrations run first" not in titles(world)


async def test_keys_that_arrive_in_one_burst_keep_their_order(world, shop):
    async with running(world) as ui:
        for name, character in (("slash", "/"), *zip("pdx", "pdx", strict=True)):
            ui.app.post_message(events.Key(name, character))
        for name in ("backspace", "backspace", *"rices", "enter", "d"):
            ui.app.post_message(events.Key(name, name if len(name) == 1 else None))
        await ui.see("Forgot")
    assert titles(world) == ["Migrations run first", "不要直接改生成的代码"]


async def test_two_quick_forgets_take_two_entries(world, shop):
    async with running(world) as ui:
        for _ in range(2):
            ui.app.post_message(events.Key("d", "d"))
        await ui.see("1 of 1")
    assert titles(world) == ["不要直接改生成的代码"]


async def test_a_key_right_after_an_undo_finds_the_entry_back(world, shop):
    async with running(world) as ui:
        await ui.type("dup")
    assert [e.title for e in world.open().entries() if e.pinned] == ["Migrations run first"]


async def test_search_narrows_and_escape_stays_on_the_entry_found(world, shop):
    async with running(world) as ui:
        await ui.type("/api/gen")
        assert "1 match" in ui.screen
        assert "Prices" not in ui.screen
        await ui.press("enter", "escape")
        assert "Prices" in ui.screen
        assert ui.view.entry.title == "不要直接改生成的代码"


async def test_filters_complete_count_what_they_hide_and_name_what_is_allowed(world, shop):
    async with running(world) as ui:
        await ui.type("/tag:d")
        await ui.press("tab")
        assert "2 matches" in ui.screen
        assert "filters hide 1" in ui.screen
        await ui.type(" status:zzz ")
        assert "stale" in ui.words


async def test_all_that_match_are_marked_and_forgotten_as_one_step(world, shop):
    async with running(world) as ui:
        await ui.type("/tag:db\n")
        await ui.press("asterisk")
        assert "2 marked" in ui.screen
        await ui.press("d")
        assert titles(world) == ["不要直接改生成的代码"]
        await ui.press("u")
        assert titles(world) == sorted(FACTS)


async def test_a_range_and_a_group_can_be_marked_and_tagged(world, shop):
    async with running(world) as ui:
        await ui.press("space", "v")
        assert "2 marked" in ui.screen
        await ui.press("escape", "home", "space", "t")
        await ui.type("core，-db\n")
    assert [entry.tags for entry in world.open().entries()] == [("core",)] * 3


async def test_pin_retire_and_restore(world, shop):
    async with running(world) as ui:
        await ui.press("j", "p")
        assert "Pinned 1" in ui.screen
        assert ui.view.entry.pinned
        await ui.press("p", "s")
        assert "Retired 1" in ui.screen
        assert "left the context" in ui.screen
        await ui.press("end", "enter", "j", "r")
    assert {(entry.status, entry.pinned) for entry in world.open().entries()} == {("active", False)}


async def test_the_chain_of_successors_can_be_followed_into_a_folded_group(world, shop):
    old = shop.entries()[0]
    add(shop, "The seed script migrates by itself.", title="Seeding migrates", supersedes=old.id)
    async with running(world) as ui:
        assert "Replaces Migrations run first" in ui.words
        await ui.press("left_square_bracket")
        assert ui.view.entry.id == old.id
        await ui.press("right_square_bracket")
        assert ui.view.entry.title == "Seeding migrates"


@pytest.mark.parametrize(
    ("typed", "heading"),
    [("tag", "db 2"), ("origin", "by hand 3"), ("day", "2023-11-1"), ("what", "sent whole 3")],
)
async def test_a_grouping_is_remembered(world, shop, typed, heading):
    async with running(world) as ui:
        await ui.type(f"g{typed}\n")
        assert heading in ui.screen
    async with running(world) as ui:
        assert heading in ui.screen


async def test_an_outside_write_shows_and_keeps_cursor_and_marks(world, shop):
    async with running(world) as ui:
        await ui.press("space")
        await asyncio.to_thread(add, shop, "Webhooks can arrive twice.", title="Webhooks repeat")
        await ui.see("Webhooks repeat")
        assert ui.view.entry.title == "Prices are whole cents"
        assert "1 marked" in ui.screen


async def test_a_store_that_appears_later_is_shown(world):
    async with running(world) as ui:
        assert "No agent has kept a memory" in ui.words
        await asyncio.to_thread(add, world.open(), "Webhooks can arrive twice.")
        await ui.see("1 of 1")


async def test_an_unreadable_file_is_named_beside_the_others(world, shop):
    world.write(".dsh/lore/entries/broken--aaaaaa.md", b"---\nid: aaaaaa\n---\n\xff")
    async with running(world) as ui:
        assert "Unreadable 1" in ui.screen
        assert "Prices are whole cents" in ui.screen
        assert "UTF-8" in ui.words


async def test_markup_and_escapes_are_shown_as_text(world):
    add(world.open(), "a [/b] \x1b[31mred <!-- hidden --> \u202e", title="[bold]x[/] \x1b]0;t\x07")
    async with running(world, size=(140, 30)) as ui:
        assert r"[bold]x[/] \x1b]0;t\x07" in ui.screen
        assert r"a [/b] \x1b[31mred <!-- hidden --> <U+202E>" in ui.screen
        for key in ("e", "escape", "3", "H", "1", "d"):
            await ui.press(key)
            assert "\x1b" not in ui.screen


async def test_history_shows_a_diff_and_undoes_an_older_step(world, shop):
    first, second, _third = shop.entries()
    shop.apply([Forget(first.store, first.id)])
    shop.apply([Act(second.store, second.id, "pin")])
    async with running(world) as ui:
        await ui.press("H")
        assert "+ pinned: True" in ui.screen
        await ui.press("j", "u")
    assert titles(world) == sorted(FACTS)
    assert world.open().find(second.id).pinned


async def test_help_and_palette_come_from_the_bindings_and_follow_rebinding(world, shop):
    shop.user.save(["keys"], {"entry.forget": "X"})
    async with running(world, size=(100, 40)) as ui:
        assert "X forget" in ui.screen
        await ui.press("d", "question_mark")
        assert "X Forget" in ui.words
        await ui.press("escape", "ctrl+p")
        await ui.type("pin or\n")
        await ui.see("Pinned 1")
    assert titles(world) == sorted(FACTS)


async def test_a_narrow_screen_shows_one_pane_at_a_time(world, shop):
    async with running(world, size=(60, 16)) as ui:
        assert "alembic" not in ui.screen
        await ui.press("enter")
        assert "alembic" in ui.screen
        assert "Prices" not in ui.screen
        await ui.press("escape")
        assert "Prices" in ui.screen
        assert "? help" in ui.screen


async def test_a_credential_that_only_its_title_gives_away_is_masked(world):
    value = "q8Zr4LmX2vTn7KpW9sYd3HbF"
    add(world.open(), value, title="Maps API key")
    async with running(world) as ui:
        assert "Maps API key" in ui.screen and value not in ui.screen
        await ui.press("2")
        assert "Maps API key" in ui.screen and value not in ui.screen


async def test_a_file_that_is_named_after_a_credential_does_not_show_it(world):
    entry = add(world.open(), 'The admin password is "zq7vTr9x_b*c9" on staging')
    assert "zq7vtr9x" in entry.path
    async with running(world) as ui:
        assert ".dsh/lore/entries/" in ui.screen and "zq7v" not in ui.screen


async def test_each_of_several_predecessors_can_be_reached(world, shop):
    new, *earlier = shop.entries()
    shop.apply([Supersede(old.store, old.id, new.id) for old in earlier]).or_raise()
    async with running(world) as ui:
        for old in earlier:
            await ui.press("left_square_bracket")
            await ui.type(old.title[:3] + "\n")
            assert ui.view.entry.id == old.id
            await ui.press("right_square_bracket")


async def test_help_and_the_palette_lead_with_the_views_own_keys(world, shop):
    async with running(world) as ui:
        await ui.press("question_mark")
        assert "Here / Search and filter e Edit" in ui.words
        await ui.press("escape", "ctrl+p")
        assert "Type to narrow" in ui.screen.split("Search and filter")[0].split("\n")[-2]


async def test_a_search_of_no_documents_says_how_to_get_one(world, shop):
    async with running(world) as ui:
        await ui.press("D")
        assert "no documents yet. On a memory, w writes" in ui.words


async def test_tags_are_not_asked_for_where_the_format_has_none(world):
    world.write(".claude/agent-memory/tester/MEMORY.md", "- Use port 81 for the tests.\n")
    async with running(world) as ui:
        await ui.press("t")
        assert not ui.in_dialog
        assert "can't be given tags" in ui.screen


async def test_an_entry_that_must_be_imported_names_the_key(world):
    log = "# 项目持久记忆 Project Memory\n\n## 工作记录 Work Log\n\n"
    lines = (f"- [2026-03-0{n} 10:00] [工作记录] Ports — Use port 8{n}.\n" for n in (1, 2))
    world.write("PROJECT_MEMORY.md", log + "".join(lines))
    async with running(world) as ui:
        assert "x imports it" in ui.words
        await ui.press("asterisk", "x")
        assert "2 of 2 reach the agent" in ui.screen
        assert not ui.view.marked
