"""Copying to the clipboard of the machine that the user sits at."""

from __future__ import annotations

import os

from textual.widget import Widget

from loresift.units import well_formed
from loresift_tui.i18n import _
from loresift_tui.session import session_of


async def copy(node: Widget, text: str) -> None:
    session, text = session_of(node), well_formed(text)
    remote = any(name in os.environ for name in ("SSH_CONNECTION", "SSH_TTY"))
    if not remote and await session.run("clipboard", lambda: _copy_locally(text)):
        session.say(_("Copied"))
    else:
        node.app.copy_to_clipboard(text)
        session.say(_("Sent to your terminal's clipboard, which can't confirm it"))


def _copy_locally(text: str) -> bool:
    import pyperclip

    try:
        pyperclip.copy(text)
    except (pyperclip.PyperclipException, OSError):
        return False
    return True
