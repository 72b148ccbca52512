"""Few colours, other encodings and small screens."""

import re

import pytest

from pty_driver import ESCAPE, TAB, ctrl
from support import LORESIFT, add


def cell_at(terminal, text):
    x, y = terminal.find(text)
    return terminal.cells[y][x]


def styles(terminal):
    found = re.findall(rb"\x1b\[([\d;]*)m", terminal.raw)
    return {int(code) for codes in found for code in codes.split(b";") if code}


@pytest.mark.parametrize(
    ("env", "coloured"),
    [
        ({"TERM": "screen"}, True),
        ({"TERM": "linux"}, True),
        ({"TERM": "vt100"}, False),
        ({"NO_COLOR": "1"}, False),
    ],
    ids=["screen", "linux", "vt100", "NO_COLOR"],
)
def test_cursor_tab_marks_and_focus_need_no_colour(world, shop, env, coloured):
    world.open().user.save(["app"], {"theme": "nord"})
    terminal = shop.start(COLORTERM=None, **env)
    terminal.send(" ")
    terminal.see("1 marked")
    terminal.until(lambda: terminal.cells[4][8].reverse)
    assert not terminal.cells[3][8].reverse
    assert terminal.lines[3][2] in "✓+"
    assert cell_at(terminal, "Memories").reverse and not cell_at(terminal, "Review").reverse
    focused, other = terminal.lines[1][0], terminal.lines[1][-1]
    assert (focused, other) in (("┏", "╮"), ("#", "+"))
    terminal.send(TAB)
    terminal.until(lambda: terminal.lines[1][-1] in "┓#")
    terminal.send("e")
    terminal.see("ctrl+s")
    x, y = terminal.find("Run alembic first.")
    assert terminal.cells[y][x + len("Run alembic first.")].reverse
    assert styles(terminal) <= {0, 1, 2, 3, 4, 7, 39, 49, *(range(31, 37) if coloured else ())}


def test_a_light_background_picks_the_light_theme_unless_one_was_chosen(world, shop):
    assert cell_at(shop.start(COLORFGBG="0;15", NO_COLOR=""), "help").bg == "faf8f3"
    world.open().user.save(["app"], {"theme": "loresift"})
    assert cell_at(shop.start(COLORFGBG="0;15"), "help").bg == "16181d"


def test_a_locale_without_utf8_gets_straight_ascii_and_may_send_any_byte(world, shop):
    world.open().user.save(["app"], {"language": "zh_CN"})
    terminal = shop.start(LC_ALL="C")
    terminal.see("* ??????????")
    assert {line[-1] for line in terminal.lines[1:22]} == {"+", "|"}
    terminal.send(b"\xe9\xff\x1b[M \xf0\xf0", "e", " 好")
    terminal.see("integer. ??")
    terminal.send(ctrl("s"))
    terminal.until(lambda: "The column is an integer. 好" in shop.bodies)
    assert terminal.raw.isascii()


def test_chinese_is_read_and_typed_in_gbk(shop):
    terminal = shop.start(PYTHONIOENCODING="gbk", LC_ALL="C", encoding="gbk")
    assert "生成的代码" in terminal.raw.decode("gbk")
    terminal.send("e", "整数", ctrl("s"))
    terminal.until(lambda: "The column is an integer.整数" in shop.bodies)


def test_wide_and_composed_characters_keep_the_borders_straight(world, shop):
    """This terminal, like many, gives each part of a composed emoji its own width."""
    for text in (
        "发布 🚀 ｆｕｌｌ ",
        "cafe\u0301 Vie\u0323\u0302t ",
        "👩\u200d💻 ❤\ufe0f 🇯🇵 👍🏽 ",
    ):
        add(world.open(), text * 12, title=text * 6, force=True)
    terminal = shop.start()
    for row in (3, 4, 5):
        terminal.until(lambda row=row: terminal.cells[row][1].data == "▌")
        terminal.settle()
        assert {terminal.cells[y][x].data for y in range(2, 21) for x in (0, 40, 41, 79)} == {"│"}
        terminal.send("j")


def test_any_size_is_survived_in_every_view_and_in_the_form(shop):
    terminal = shop.run(LORESIFT, "--demo", size=(60, 16), COLUMNS="100", LINES="40")
    terminal.until(lambda: "? help" in terminal.lines[15])
    for keys in ("2", "3", "4", "5", "6", "H", ",", "1?", "q:x", ESCAPE + "e Typed"):
        terminal.send(keys)
        for size in ((1, 1), (12, 4), (30, 8), (150, 45)):
            terminal.resize(*size)
            terminal.settle(0.08)
    terminal.resize(60, 16)
    terminal.until(lambda: "ctrl+s" in terminal.lines[14])
    assert "Typed" in terminal.text
    terminal.send(ESCAPE)
    terminal.see("discard")
    terminal.send("d")
    terminal.until(lambda: "? help" in terminal.lines[15])
    terminal.send("q")
    assert terminal.wait() == 0
    assert b"Traceback" not in terminal.raw
