"""Starts the app in a process of its own, as quickly as can be."""

import gc
import os
import sys
lazy import asyncio

from loresift.project import Project
from loresift_tui import i18n
from loresift_tui.cli.output import note
from loresift_tui.cli.progress import progress
from loresift_tui.i18n import _
from loresift_tui.safe_text import shown
from loresift_tui.terminal import signals
from loresift_tui.terminal.traits import Traits

# Textual reads the variables that `run_app` sets when it is imported.
lazy from loresift_tui.app import Loresift


def run_app(project: Project) -> int:
    """Load the project, and show it until the user quits."""
    # The Kitty keyboard protocol drops what an input method types in iTerm2 and VS Code.
    os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")
    # Textual takes even an empty one for a wish.
    if not os.environ.get("NO_COLOR"):
        os.environ.pop("NO_COLOR", None)
    # Left over from another terminal, these would overrule the true size, and every resize.
    for name in ("COLUMNS", "LINES"):
        os.environ.pop(name, None)
    # Every paint waits for the next frame.
    os.environ.setdefault("TEXTUAL_FPS", "500")
    # A key must not wait long for its turn behind a background thread.
    sys.setswitchinterval(0.001)
    # Nearly all that start-up allocates lives on, so collecting during it is wasted.
    gc.disable()
    with progress(_("Reading")) as count:
        project.recall(count)
        if not project.has_root and not project.stores and not project.is_narrowed:
            everywhere = project.other_scope()
            everywhere.recall(count)
            project = everywhere if everywhere.stores else project

    traits = Traits.of_terminal()
    if not traits.can_show(i18n.LANGUAGES[i18n.language()]):
        i18n.set_language("en")
    app = Loresift(project, traits)
    app.call_after_refresh(_start_collecting)
    _run_until_ended(app)
    for fault in dict.fromkeys(app.session.faults):
        note(shown(fault))
    return app.return_code or 0


def _run_until_ended(app: Loresift) -> None:
    """A signal ends the app as quitting does: drafts stay, and a write in flight finishes."""
    loop = asyncio.new_event_loop()

    def end(number: int) -> None:
        loop.call_soon_threadsafe(app.exit, None, signals.status_for(number))

    with signals.on_ending(end):
        app.run(loop=loop)


def _start_collecting() -> None:
    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
