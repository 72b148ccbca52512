"""Drives the app in this process, as a person would: by keys, and by reading the screen."""

import asyncio
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from loresift.change import Actor
from loresift_tui.app import Loresift
from loresift_tui.screens.dialogs import Dialog

_PATIENCE = 60


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def project(self):
        return self.app.session.project

    @property
    def view(self):
        return self.app.screen_stack[0].view

    @property
    def screen(self):
        """The screen as plain text."""
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def words(self):
        """The screen without its borders and line breaks, for text that may have wrapped."""
        rows = [row.replace("▐", " ").split("││") for row in self.screen.split("\n")]
        columns = [row[0] for row in rows] + [cell for row in rows for cell in row[1:]]
        return " ".join(" ".join(columns).replace("│", " ").replace("▌", " ").split())

    @property
    def in_dialog(self):
        return isinstance(self.app.screen, Dialog)

    async def press(self, *keys):
        """Keys by name, each after the one before has had all its effect."""
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        """In one burst, as over a slow link."""
        for letter in text.replace("\n", "\r"):
            name = "enter" if letter == "\r" else _character_to_key(letter)
            self.app.post_message(events.Key(name, letter))
        taken = asyncio.Event()
        self.app.call_later(taken.set)
        await self.until(taken.is_set)
        await self.settle()

    async def settle(self):
        """Wait until no work is left in the background."""
        await self.pilot.pause()
        await self.until(lambda: not self.app.session.is_working)
        await self.pilot.pause()
        if self.app.session.is_working:
            await self.settle()

    async def until(self, condition):
        try:
            async with asyncio.timeout(_PATIENCE):
                while not condition():
                    await asyncio.sleep(0.005)
        except TimeoutError:
            raise AssertionError(f"It never happened. The screen:\n{self.screen}") from None

    async def see(self, text):
        await self.until(lambda: text in self.words)


@asynccontextmanager
async def running(world, path=None, *, size=(80, 24), **options):
    app = Loresift(world.open(path, actor=Actor(via="app"), **options))
    async with app.run_test(size=size, notifications=True) as pilot:
        driver = Driver(app, pilot)
        await driver.settle()
        yield driver
        await driver.settle()
    assert app.session.faults == []
