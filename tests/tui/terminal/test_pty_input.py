"""Pasting, copying and the mouse."""

import os

from pty_driver import ENTER, ESCAPE, WHEEL_DOWN, WHEEL_UP, ctrl
from support import add, contents

LOG = "\x1b[31mdid not load\x1b[0m\ndropped the index and did not add it again\n第三行"


def test_a_paste_does_nothing_in_the_list_and_is_kept_whole_in_the_form(world, shop):
    before = contents(world.root)
    terminal = shop.start()
    terminal.paste(LOG)
    terminal.send("/")
    terminal.paste("alembic\nfirst")
    terminal.see("alembic first")
    terminal.see_no("Prices")
    assert contents(world.root) == before
    terminal.send(ESCAPE, "nLog", ENTER)
    terminal.paste(LOG)
    terminal.send("你好，世界\u3000👩\u200d💻", ctrl("s"))
    terminal.until(lambda: LOG + "你好，世界\u3000👩\u200d💻" in shop.bodies)


def test_a_local_copy_is_read_back_and_else_offered_for_selecting(world, shop, script, tmp_path):
    add(world.open(), "one \x1b]0;title\a\ntwo", title="Escapes")
    board, broken = tmp_path / "board", tmp_path / "broken"
    tool = f'[ -e {broken} ] && exit 1; case "$*" in *-o*) cat {board};; *) cat > {board};; esac'
    script("pbcopy", tool)
    script("pbpaste", f"cat {board}; [ -e {broken} ] && echo stale")
    path = f"{script('xclip', tool).parent}{os.pathsep}{os.environ['PATH']}"
    terminal = shop.start(DISPLAY="none", WAYLAND_DISPLAY=None, PATH=path)
    terminal.send("y")
    terminal.see("Copied")
    assert board.read_text() == "Escapes\n\none \\x1b]0;title\\x07\ntwo"
    assert b"\x1b]52" not in terminal.raw

    broken.touch()
    terminal.send("y")
    terminal.see("unconfirmed · Y shows")
    terminal.send("Y")
    terminal.hear("Escapes\r\n\r\none \\x1b]0;title\\x07\r\ntwo\r\n")
    assert terminal.raw.rfind(b"?1000l") > terminal.raw.rfind(b"?1000h")
    terminal.send(ENTER)
    terminal.hear("reach the agent")
    terminal.send("Y")
    terminal.hear("Enter goes back")
    terminal.process.terminate()
    assert terminal.wait() == 143


def test_the_wheel_scrolls_the_reading_pane_and_the_form_and_a_click_picks(world, shop):
    add(world.open(), "\n\n".join(f"Line {number:02}" for number in range(30)), title="Long")
    terminal = shop.start()
    terminal.see("noise?")  # Review's note makes the page longer
    for opening in ("", "e"):
        terminal.send(opening)
        terminal.see("ctrl+s" if opening else "Line 00")
        x, y = terminal.find("Line 00")
        for _turn in range(30):
            terminal.mouse(WHEEL_DOWN, x, y)
        terminal.see("Line 29")
    terminal.click(*terminal.find("esc close"))
    terminal.see("? help")
    terminal.send(":")
    terminal.click(*terminal.find("Pin or unpin"))
    terminal.see("Pinned")


def test_the_mouse_works_rows_wheel_scrollbar_tabs_footer_and_form(world, shop):
    project = world.open(now=500)
    for number in range(40):
        add(project, f"Text {number:02}", title=f"Filler {number:02}", force=True)
    terminal = shop.start()

    terminal.click(*terminal.find("Migrations"))
    terminal.see("Run alembic first.")
    terminal.mouse(WHEEL_DOWN, 10, 10)
    terminal.see_no("Prices")
    terminal.mouse(WHEEL_UP, 10, 10)
    terminal.see("Prices")

    x, y = terminal.find("▐")
    terminal.mouse(0, x, y)
    terminal.mouse(32, x, 20)
    terminal.mouse(0, x, 20, release=True)
    terminal.see_no("Prices")
    terminal.until(lambda: terminal.cells[20][x].data == "▐")
    assert "Run alembic first." in terminal.text

    terminal.click(*terminal.find("Context"))
    terminal.see("esc back")
    terminal.click(*terminal.find("esc back"))
    terminal.click(*terminal.find("e edit"))
    terminal.see("ctrl+s save")
    x, y = terminal.find("alembic")
    terminal.click(x, y)
    terminal.send("the ")
    terminal.click(*terminal.find("superseded"))
    terminal.see("[superseded]")
    terminal.click(*terminal.find("[no]"))
    terminal.click(*terminal.find("stale"))
    terminal.see("[stale]")
    terminal.click(*terminal.find("ctrl+s save"))
    terminal.see("? help")
    [edited] = [e for e in world.open().entries() if "alembic" in e.body]
    assert (edited.body, edited.status, edited.pinned) == ("Run the alembic first.", "stale", False)
