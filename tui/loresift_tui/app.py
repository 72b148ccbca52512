"""Wires the session, the preferences and the main screen together."""

from __future__ import annotations

import time
from pathlib import Path

from textual import events
from textual.app import App

from loresift.project import Project
from loresift_tui import themes
from loresift_tui.keys import rebind, run_in_order
from loresift_tui.screens.main import MainScreen
from loresift_tui.session import Session
from loresift_tui.widgets.inks import INK_CLASSES


class Loresift(App[None], inherit_bindings=False):
    TITLE = "loresift"
    CSS_PATH = sorted((Path(__file__).parent / "styles").glob("*.tcss"))
    COMPONENT_CLASSES = INK_CLASSES
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (78, "-medium"), (110, "-wide")]

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.session = Session(self, project)
        self.animation_level = "none"
        self.register_theme(themes.DARK)
        self.register_theme(themes.LIGHT)
        self.theme = self.session.preference("theme", [themes.DARK.name, *self.available_themes])
        rebind(self, project.user.table("keys"))

    def get_default_screen(self) -> MainScreen:
        return MainScreen()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.session.last_key = time.monotonic()
            if await run_in_order(self, event.key):
                return
        await super().on_event(event)

    def _fatal_error(self) -> None:
        # Textual's own report prints every local variable: memories, and the environment's keys.
        self.session.survive()
        self.exit(return_code=1)

    def on_unmount(self) -> None:
        self.session.close()
