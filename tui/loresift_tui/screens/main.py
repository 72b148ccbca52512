"""The screen that is always there: the tabs, one view, the status line and the keys."""

import sys
from collections.abc import Callable

from textual.app import ComposeResult
from textual.screen import Screen

from loresift.change import Outcome
from loresift_tui import i18n
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key
from loresift_tui.screens.chrome import status_line, tab_line
from loresift_tui.session import flow, session_of
from loresift_tui.survey import Survey
from loresift_tui.terminal.signals import stop_job
from loresift_tui.views import TABS
from loresift_tui.views.base import View
from loresift_tui.views.memories import Memories
from loresift_tui.widgets.bars import Bar, KeyBar
lazy from loresift.stores.drafts import unsaved
lazy from loresift_tui.editing.flows import offer_drafts
lazy from loresift_tui.screens.dialogs import Option, Picker
lazy from loresift_tui.screens.help import Help, palette


class MainScreen(Screen[None], inherit_bindings=False):
    BINDINGS = [
        key("u", "undo", N_("Undo"), id="undo", hint=N_("undo"), rank=4),
        key("U,ctrl+r", "redo", N_("Redo"), id="redo"),
        *(key(tab.keys, f"view({tab.name!r})", tab.purpose, id=f"view.{tab.name}") for tab in TABS),
        key("escape", "back", N_("Back to Memories"), id="back", hint=N_("back"), rank=7),
        key("P", "other_scope", N_("Switch between this project and all"), id="projects"),
        key("T", "theme", N_("Change the theme"), id="theme"),
        key("L", "language", N_("Change the language (语言)"), id="language"),
        key("ctrl+p,colon", "palette", N_("Find a command"), id="palette"),
        key("ctrl+z", "suspend", N_("Go to the shell, until fg"), id="suspend"),
        key("q,ctrl+c,ctrl+q", "app.quit", N_("Quit"), id="quit"),
        key("question_mark,f1", "help", N_("Show the keys"), id="help", hint=N_("help"), rank=9),
    ]
    AUTO_FOCUS = "RowList"

    def __init__(self) -> None:
        super().__init__()
        self.session = session = session_of(self)
        self._memories = Memories()
        self._views: dict[str, View] = {TABS[0].name: self._memories}
        self._current = TABS[0].name
        self._tabs = Bar(lambda width: tab_line(session, self._current, self.survey.counts, width))
        self._status = Bar(lambda width: status_line(session, width))
        self._keys = KeyBar()
        self.survey = Survey(session, self._surveyed)

    @property
    def view(self) -> View:
        return self._views[self._current]

    def compose(self) -> ComposeResult:
        yield from (self._tabs, self._memories, self._status, self._keys)

    def on_mount(self) -> None:
        self.session.changed.subscribe(self, self._changed, immediate=True)
        self.session.status_changed.subscribe(self, lambda _n: self._status.redraw(), True)
        self.call_after_refresh(self._begin)

    def _begin(self) -> None:
        """All that can wait until the entries are on the screen."""
        self.session.watch(self.session.project)
        self._resurvey()
        self._offer_drafts()

    def on_unmount(self) -> None:
        self.session.project.finder.note_visit()

    def _changed(self, _none: None) -> None:
        self.view.update()
        for bar in (self._tabs, self._status, self._keys):
            bar.redraw()
        self._resurvey()

    @flow(latest=True)
    async def _resurvey(self) -> None:
        await self.survey.take()

    def _surveyed(self) -> None:
        self._tabs.redraw()
        self._memories.show_suspects(self.survey.suspects)

    @flow()
    async def _offer_drafts(self) -> None:
        stores = list(self.session.project.candidates.values())
        if found := await self.session.run("read", lambda: unsaved(stores)):
            await offer_drafts(self.session, found)

    async def action_view(self, name: str) -> None:
        self.view.display = False
        if name not in self._views:
            self._views[name] = next(tab for tab in TABS if tab.name == name).load()
            await self.mount(self._views[name], before=self._status)
        self._current = name
        self.session.say("")
        self.view.display = True
        self.view.open()
        self._tabs.redraw()

    async def action_back(self) -> None:
        await self.action_view(TABS[0].name)

    async def on_view_reveal(self, message: View.Reveal) -> None:
        await self.action_back()
        self._memories.reveal(message.keys)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "suspend":
            return sys.platform != "win32"
        return action != "back" or self.view is not self._memories

    async def action_undo(self) -> None:
        self._revert(self.session.project.changes.undo)
        await self.session.hold_keys()

    async def action_redo(self) -> None:
        self._revert(self.session.project.changes.redo)
        await self.session.hold_keys()

    @flow()
    async def _revert(self, revert: Callable[[], Outcome]) -> None:
        self.view.reverted(self.session.report(await self.session.write(revert)))

    @flow(latest=True)
    async def action_other_scope(self) -> None:
        other = self.session.project.other_scope()
        await self.session.run_long("read", _("Reading"), other.recall)
        self.session.watch(other)
        self.session.look_at(None)
        self.session.changed.publish(None)

    @flow(latest=True)
    async def action_suspend(self) -> None:
        # Stopped in the middle of a write, we would hold a lock that agents wait for.
        await self.session.run("write", lambda: None)
        with self.app.suspend():
            stop_job()

    def action_help(self) -> None:
        self.app.push_screen(Help(self))

    @flow()
    async def action_palette(self) -> None:
        if offer := await palette(self).ask():
            self.app.call_later(self.app.run_action, offer.binding.action, offer.node)

    @flow()
    async def action_theme(self) -> None:
        names = sorted(self.app.available_themes, key=lambda name: ("loresift" not in name, name))
        options = [Option(name, name) for name in names]
        if name := await Picker(_("Theme"), options, self.app.theme).ask():
            self.app.theme = name
            await self.session.prefer("theme", name)

    @flow()
    async def action_language(self) -> None:
        options = [Option(name, code) for code, name in i18n.LANGUAGES.items()]
        if code := await Picker(_("Language"), options, i18n.language()).ask():
            i18n.set_language(code)
            self.session.say("")
            self.session.changed.publish(None)
            await self.session.prefer("language", code)
