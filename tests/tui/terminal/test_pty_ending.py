"""However the app is ended or stopped, it goes promptly and loses nothing."""

import os
import shutil
import signal
import subprocess
import termios

import pytest

from loresift.storage.locks import os_lock
from pty_driver import ENTER, ESCAPE, ctrl
from support import LORESIFT, contents

TYPED = "The column is an integer. Typed"


def type_a_draft(terminal):
    terminal.send("e", " Typed")
    terminal.see(TYPED)


def is_restored(terminal):
    raw = bytes(terminal.raw)
    modes = (b"?1049", b"?1003", b"?2004")
    all_off = all(raw.rfind(mode + b"l") > raw.rfind(mode + b"h") for mode in modes)
    return all_off and bool(termios.tcgetattr(terminal.fd)[3] & termios.ECHO)


def test_browse_forget_undo_and_quit(world, shop):
    before = contents(world.root)
    terminal = shop.start()
    terminal.see("The column is an integer.")
    terminal.settle(0.5)
    assert terminal.press("j").size < 5000
    terminal.see("Run alembic first.")
    terminal.send("d")
    terminal.see("Forgot")
    assert "Run alembic first." not in shop.bodies
    terminal.send("u")
    terminal.see("Run alembic first.")
    terminal.settle(0.5)
    drawn = len(terminal.raw)
    terminal.settle(1.2)
    assert len(terminal.raw) == drawn
    terminal.send("q")
    assert terminal.wait() == 0
    assert is_restored(terminal)
    assert contents(world.root) == before
    assert b"\x1b[>" not in terminal.raw, "the Kitty protocol drops an input method's text"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_keeps_the_draft(shop, number):
    terminal = shop.start()
    type_a_draft(terminal)
    terminal.until(lambda: shop.drafts == [TYPED])
    terminal.process.send_signal(number)
    if number == signal.SIGTERM:
        terminal.process.send_signal(signal.SIGCONT)  # as systemd does
        assert terminal.wait() == 143
        assert is_restored(terminal)
    terminal.wait()
    assert shop.drafts == [TYPED]


def test_a_hang_up_that_no_shell_passes_on_ends_the_demo_and_removes_it(shop, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    terminal = shop.run("sh", "-c", f"trap '' HUP; {LORESIFT} --demo; exit $?", TMPDIR=scratch)
    terminal.see("? help")
    terminal.send("jk" * 40)
    terminal.hang_up()
    assert terminal.wait() == 129
    assert list(scratch.iterdir()) == []


def test_a_terminal_that_takes_no_more_output_does_not_hold_up_the_end(shop):
    terminal = shop.start(size=(200, 60))
    terminal.send(("?" + "q") * 12)
    with pytest.raises(subprocess.TimeoutExpired):
        terminal.process.wait(3)
    terminal.process.terminate()
    assert terminal.process.wait(30) == 143


def test_a_write_in_flight_finishes_first_and_leaves_no_draft_to_offer(world, shop):
    terminal = shop.start()
    type_a_draft(terminal)
    with os_lock(world.open().stores[0].state_dir / "lock"):
        terminal.send(ctrl("s"))
        terminal.see("Saving")
        terminal.hang_up()
        with pytest.raises(subprocess.TimeoutExpired):
            terminal.process.wait(1)
    assert terminal.wait() == 129
    assert TYPED in shop.bodies
    again = shop.start()
    again.until(lambda: shop.drafts == [])
    assert "Unsaved draft" not in again.text


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_ctrl_z_goes_to_the_shell_and_fg_comes_back(shop):
    terminal = shop.run("bash", "--norc", "-i", PS1="ready> ", HISTFILE=os.devnull)
    # Under another program, as with `make demo`, the whole job must stop.
    terminal.send(f"sh -c '{LORESIFT}; echo status=$?'", ENTER)
    terminal.see("? help")
    for resume in ("fg", "bg; sleep 0.5; fg"):
        terminal.send(ctrl("z"))
        terminal.hear("Stopped")
        terminal.send(resume, ENTER)
        terminal.hear("reach the agent")
        terminal.settle()
        terminal.send("?")
        terminal.see("Keys")
        terminal.send(ESCAPE)
        terminal.see_no("Keys")
    terminal.send("q")
    terminal.hear("status=0")


def test_ctrl_z_with_no_shell_to_go_to_does_not_freeze(shop):
    terminal = shop.start()
    terminal.send(ctrl("z"))
    terminal.hear("\x1b[?1049h")
    terminal.send("q")
    assert terminal.wait() == 0


def test_with_no_terminal_it_points_to_list(world):
    done = world.run()
    assert done.returncode == 1
    assert "loresift list" in done.stderr


def test_being_continued_while_it_ends_does_not_start_it_again(shop):
    terminal = shop.start()
    terminal.see("The column is an integer.")
    terminal.process.terminate()

    def has_ended():
        terminal.process.send_signal(signal.SIGCONT)
        return terminal.process.poll() is not None

    terminal.until(has_ended)
    assert terminal.wait() == 143 and is_restored(terminal)
