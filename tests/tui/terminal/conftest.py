import contextlib
import sys

import pytest

from loresift.stores.drafts import unsaved
from pty_driver import Terminal
from support import LORESIFT, add

collect_ignore_glob = ["test_pty_*"] if sys.platform == "win32" else []


class Shop:
    """A lore store whose newest entry is about prices, and the installed command on it."""

    def __init__(self, world, terminals):
        self._world, self._terminals = world, terminals
        add(world.open(now=1_000), "不要直接改生成的代码。", title="生成的代码")
        add(world.open(now=2_000), "Run alembic first.", title="Migrations come first")
        self.entry = add(world.open(), "The column is an integer.", title="Prices are whole cents")

    def run(self, *command, size=(80, 24), encoding="utf-8", **env):
        self._world.open()  # so that the cache, which the first frame shows, is up to date
        terminal = Terminal(command, size=size, env=env, cwd=self._world.root, encoding=encoding)
        return self._terminals.enter_context(terminal)

    def start(self, **options):
        terminal = self.run(LORESIFT, **options)
        terminal.see("? help")
        return terminal

    @property
    def bodies(self):
        return [entry.body for entry in self._world.open().entries()]

    @property
    def drafts(self):
        return [draft.texts["body"] for _store, draft in unsaved(self._world.open().stores)]


@pytest.fixture
def shop(world):
    with contextlib.ExitStack() as terminals:
        yield Shop(world, terminals)


@pytest.fixture
def script(tmp_path):
    """Makes a shell script, in a folder with a space in its name."""

    def write(name, text):
        path = tmp_path / "my programs" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    return write
