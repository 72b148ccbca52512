"""Copying to the clipboard of the machine that the user sits at.

Control characters are copied spelt out, as the text may well be pasted into a terminal.
"""

import contextlib
import os
import subprocess

from textual.widget import Widget
lazy import pyperclip

from loresift_tui.cli.output import print_text
from loresift_tui.i18n import _
from loresift_tui.keys import key_for
from loresift_tui.safe_text import visible
from loresift_tui.session import session_of
from loresift_tui.terminal.signals import wait_for_enter

_TMUX_SECONDS = 3


async def copy(node: Widget, text: str) -> None:
    session, text = session_of(node), visible(text)
    if "TMUX" in os.environ:
        await session.run("clipboard", lambda: _copy_through_tmux(text))
    remote = any(name in os.environ for name in ("SSH_CONNECTION", "SSH_TTY"))
    if not remote and await session.run("clipboard", lambda: _copy_locally(text)):
        session.say(_("Copied"))
    else:
        node.app.copy_to_clipboard(text)
        message = _("Copy sent, but unconfirmed · {key} shows the text to select")
        session.say(message.format(key=key_for("entry.select")))


def show_for_selecting(node: Widget, text: str) -> None:
    """On the terminal's own screen, where the mouse selects and no border is in the way."""
    advice = _("Select the text above with the mouse and copy it. Enter goes back.")
    with node.app.suspend(), contextlib.suppress(OSError):
        print_text(f"\n{text}\n\n{advice}")
        wait_for_enter()


def _copy_locally(text: str) -> bool:
    try:
        pyperclip.copy(text)
        # It doesn't notice when the program that it runs fails.
        return pyperclip.paste().split() == text.split()
    except pyperclip.PyperclipException, OSError, UnicodeError:
        return False


def _copy_through_tmux(text: str) -> None:
    """By default tmux ignores a program's OSC 52, but sends its own to the terminal around it."""
    with contextlib.suppress(OSError, subprocess.TimeoutExpired):
        subprocess.run(
            ["tmux", "load-buffer", "-w", "-"],
            input=text.encode(),
            capture_output=True,
            timeout=_TMUX_SECONDS,
        )
