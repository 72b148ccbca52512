"""`$VISUAL` and `$EDITOR`."""

import shutil

import pytest

from pty_driver import ENTER, ESCAPE, ctrl
from support import LORESIFT

BODY = "The column is an integer."


def test_the_editor_gets_the_terminal_and_what_it_saves_is_stored(shop, script):
    editor = script(
        "edit",
        'trap "echo interrupted" INT; echo Editing; until read a; do :; done; echo "$a" >> "$1"',
    )
    terminal = shop.start(VISUAL=editor, EDITOR="false")
    terminal.send("E")
    terminal.hear("Editing")
    terminal.send(ctrl("c"))
    terminal.hear("interrupted")
    terminal.send("再加一行", ENTER)
    terminal.until(lambda: f"{BODY}\n再加一行" in shop.bodies)
    terminal.see("? help")
    assert shop.drafts == []


def test_ctrl_g_carries_the_form_there_and_back_without_saving(shop, script):
    editor = script("edit", 'sed "$1" "$2" > "$2.new"; mv "$2.new" "$2"')
    terminal = shop.start(VISUAL=" ", EDITOR=f"'{editor}' s/Typed/Edited/")
    terminal.send("e", " Typed", ctrl("g"))
    terminal.see(f"{BODY} Edited")
    assert BODY in shop.bodies
    terminal.send(ctrl("s"))
    terminal.until(lambda: f"{BODY} Edited" in shop.bodies)


@pytest.mark.parametrize("editor", ["no-such-editor", "false"])
def test_an_editor_that_fails_is_named_and_the_form_stays(shop, editor):
    terminal = shop.start(EDITOR=editor)
    terminal.send("E")
    terminal.see(editor)
    terminal.send(" Typed", ctrl("s"))
    terminal.until(lambda: f"{BODY} Typed" in shop.bodies)


def test_text_saved_in_another_encoding_is_shown_in_the_form_and_not_stored(shop, script):
    terminal = shop.start(EDITOR=script("edit", r"""printf 'Caf\351 bills' >> "$1" """))
    terminal.send("E")
    terminal.see("UTF-8")
    terminal.see("Caf\ufffd bills")
    assert BODY in shop.bodies


def test_ending_under_a_stubborn_editor_keeps_what_it_had_saved(shop, script):
    editor = script("edit", 'trap "" TERM; echo Saved >> "$1"; echo Editing; exec sleep 600')
    terminal = shop.start(EDITOR=editor)
    terminal.send("E")
    terminal.hear("Editing")
    terminal.process.terminate()
    assert terminal.wait() == 143
    assert BODY in shop.bodies
    assert shop.drafts == [f"{BODY}\nSaved"]


def test_a_second_app_does_not_take_the_file_from_under_the_editor(shop, script):
    editor = script("edit", 'echo Saved >> "$1"; echo Editing; read a')
    first = shop.start(EDITOR=editor)
    first.send("E")
    first.hear("Editing")
    shop.run(LORESIFT).see("Unsaved draft")
    first.send(ENTER)
    first.until(lambda: f"{BODY}\nSaved" in shop.bodies)


@pytest.mark.skipif(not shutil.which("vim"), reason="needs Vim")
def test_what_vim_had_not_saved_at_a_hang_up_is_recovered(shop):
    vim = "vim --clean"
    first = shop.start(EDITOR=vim)
    first.send("E")
    first.hear("title:")
    first.send("GA Unsaved", ESCAPE)
    first.hear("Unsaved")
    first.hang_up()
    assert first.wait() == 129

    second = shop.run(LORESIFT, EDITOR=vim, size=(200, 50))
    second.see("Your editor kept")
    second.send(ENTER)
    second.hear("(R)ecover")
    second.send("r")
    second.hear("ENTER")
    second.send(ENTER, ":wq", ENTER)
    second.until(lambda: f"{BODY} Unsaved" in shop.bodies)
