"""The open app, while git, another app or an agent has its hands on the store."""

import asyncio
import errno
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from driving import running
from loresift.entry import ACTIVE, Draft
from loresift.sources import FORMAT_NAMES
from loresift.storage.locks import os_lock
from loresift.stores import writing
from loresift.stores.drafts import unsaved
from support import add

BODY = "Prices are whole cents."
every_format = pytest.mark.parametrize("source", FORMAT_NAMES)


def bodies(project):
    return sorted(entry.body for entry in project.entries() if entry.status == ACTIVE)


def git(folder, *words):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True)


def fill(store, entry, branch):
    """A thousand files where an entry is a file, else what fits under a store's cap."""
    editor = store.source.edit(store.snapshot, entry.updated)
    for number in range(1000 if entry.path.endswith(".md") else 300):
        editor.add(store.source.adapt(Draft(body=f"Note {number} of {branch}")))
    for write in editor.writes():
        write.path.write_bytes(write.after)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
@every_format
async def test_a_checkout_swaps_the_store_under_an_open_form(world, source):
    entry = add(world.open(source=source), BODY)
    path = world.open(source=source).stores[0].source.path
    folder = path if path.is_dir() else path.parent
    repository = ("--git-dir", world.home / "history", "--work-tree", folder)
    git(folder, *repository, "init")
    for branch in ("base", "one", "two"):
        git(folder, *repository, "checkout", "-b", branch, *["base"] * (branch != "base"))
        if branch != "base":
            fill(world.open(source=source).stores[0], entry, branch)
        git(folder, *repository, "add", "--all", "--force")
        git(folder, *repository, "commit", "-m", branch)
    async with running(world, source=source) as ui:
        ui.view.reveal([entry.key])
        await ui.settle()
        await ui.type("e Typed")
        await asyncio.to_thread(git, folder, *repository, "checkout", "one")
        await ui.type(" on.")
        expected = bodies(world.open(source=source))
        assert "Note 299 of one" in expected
        await ui.until(lambda: bodies(ui.project) == expected)
        await ui.press("ctrl+s")
        assert ui.view.entry.body == f"{BODY} Typed on."
        assert f"of {len(ui.project.entries()):,} reach" in ui.screen


@every_format
async def test_two_apps_see_each_other_and_each_undoes_its_own(world, source):
    add(world.open(source=source), BODY)
    async with running(world, source=source) as one, running(world, source=source) as two:
        await one.type("e Never floats.")
        await two.type("nWebhook handlers\tmust be idempotent.")
        await two.press("ctrl+s")
        await one.until(lambda: len(bodies(one.project)) == 2)
        await one.press("ctrl+s")
        await two.until(lambda: f"{BODY} Never floats." in bodies(two.project))
        await two.press("u")
        await one.until(lambda: bodies(one.project) == [f"{BODY} Never floats."])
        await one.press("u")
        await two.until(lambda: bodies(two.project) == [BODY])


@every_format
async def test_a_held_lock_gives_a_message_and_keeps_the_edit(world, source, monkeypatch):
    add(world.open(source=source), BODY)
    patience = threading.Event()

    def impatient(path):
        patience.wait()
        return os_lock(path, 0.01)

    async with running(world, source=source) as ui:
        await ui.type("e Typed")
        with os_lock(ui.project.stores[0].state_dir / "lock"), monkeypatch.context() as patch:
            patch.setattr(writing, "os_lock", impatient)
            try:
                await ui.pilot.press("ctrl+s")
                await ui.see("Saving…")
                await ui.pilot.press("!")
                await ui.see("Typed!")
            finally:
                patience.set()
            await ui.see("lock")
            await ui.settle()
        assert [draft.texts["body"] for _, draft in unsaved(ui.project.stores)] == [
            f"{BODY} Typed!"
        ]
        await ui.press("ctrl+s")
    assert bodies(world.open(source=source)) == [f"{BODY} Typed!"]


def exhausted(*_folders, **_options):
    raise OSError(errno.ENOSPC, "OS file watch limit reached")


def silent(*_folders, stop_event, **_options):
    while not stop_event.wait(0.05):
        yield set()


@pytest.mark.parametrize(("watch", "mode"), [(exhausted, "polling"), (silent, "events")])
async def test_changes_arrive_without_the_systems_events(world, monkeypatch, watch, mode):
    monkeypatch.setattr("loresift_tui.watcher.watch", watch)
    async with running(world) as ui:
        path = Path((await asyncio.to_thread(add, world.open(), BODY)).path)
        await ui.see(BODY)
        path.write_text(path.read_text().replace("whole", "all in"))  # the folder's time stays
        await ui.see("Prices are all in cents.")
        assert ui.app.session.watcher.mode == mode
