import os

import pytest
from hypothesis import settings

from support import World

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

_FOREIGN = ("XDG_", "DSH_", "CLAUDE_", "CODEX_", "LORESIFT_", "SSH_", "LC_", "GIT_")


@pytest.fixture(autouse=True)
def world(tmp_path, monkeypatch):
    """An empty home and an empty repository, which this process and its children both see."""
    world = World(tmp_path)
    for name in list(os.environ):
        if name.startswith(_FOREIGN) or name in (
            "VISUAL",
            "EDITOR",
            "LANGUAGE",
            "NO_COLOR",
            "TMUX",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(world.home))
    monkeypatch.setenv("USERPROFILE", str(world.home))
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.chdir(world.root)
    return world
