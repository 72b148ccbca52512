"""Wires the session, the preferences and the main screen together."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.filter import LineFilter, NoColor

from loresift.project import Project
from loresift_tui import themes
from loresift_tui.keys import catch_up, rebind, run_in_order
from loresift_tui.screens.main import MainScreen
from loresift_tui.session import Session
from loresift_tui.terminal.filter import Drawable
from loresift_tui.terminal.traits import Traits
from loresift_tui.widgets.inks import INK_CLASSES


class Loresift(App[None], inherit_bindings=False):
    TITLE = "loresift"
    CSS_PATH = sorted((Path(__file__).parent / "styles").glob("*.tcss"))
    COMPONENT_CLASSES = INK_CLASSES
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (78, "-medium"), (110, "-wide")]

    def __init__(self, project: Project, traits: Traits | None = None) -> None:
        """Without the `traits` of a real terminal, lines are left as the widgets draw them."""
        super().__init__()
        self.traits = traits or Traits()
        self._last_filters: list[LineFilter] = [Drawable(traits)] if traits else []
        if not self.traits.colours:
            self._last_filters.append(NoColor())
        self.set_class(self.traits.colours == 256, "-256-colours", update=False)
        self.session = Session(self, project)
        self.animation_level = "none"
        self._offer_themes()
        rebind(self, project.user.table("keys"))

    def _offer_themes(self) -> None:
        suited = {t.name: t for t in themes.suited_to(self.traits, self.available_themes.values())}
        for theme in suited.values():
            self.register_theme(theme)
        self.theme = self.session.preference("theme", list(suited))
        for name in self.available_themes.keys() - suited:
            self.unregister_theme(name)

    def get_driver_class(self) -> type[Driver]:
        if sys.platform != "win32":
            from loresift_tui.terminal.driver import TerminalDriver

            return TerminalDriver
        return super().get_driver_class()

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._last_filters]

    def get_default_screen(self) -> MainScreen:
        return MainScreen()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.session.last_key = time.monotonic()
            if await run_in_order(self, event.key):
                return
        elif isinstance(event, events.Paste) and not event.is_forwarded:
            await catch_up(self)
        await super().on_event(event)

    def _fatal_error(self) -> None:
        # Textual's own report prints every local variable: memories, and the environment's keys.
        self.session.survive()
        self.exit(return_code=1)

    def on_unmount(self) -> None:
        self.session.close()
