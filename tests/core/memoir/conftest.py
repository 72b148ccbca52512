import json
import time

import pytest

NOW = 1_795_176_000_000


class Memoir:
    """The plugin's files in a throw-away home, written as the plugin would."""

    now = NOW

    def __init__(self, world):
        self.world = world
        self.home = world.home / ".dsh"
        self.path = self.home / "dsh-memoir.json"
        self.lock = self.home / "dsh-memoir.lock"
        self.settings = self.home / "dsh-memoir.settings.json"
        self.view = world.root / "PROJECT_MEMORY.md"
        self.home.mkdir()

    def item(self, number, content=None, **fields):
        content = f"Fact number {number}." if content is None else content
        plain = {"id": f"{number:012x}", "section": "lessons", "content": content}
        return {**plain, "time": NOW - 86_400_000 + number * 60_000, **fields}

    def write(self, *items, others=None):
        projects = {str(self.world.root): list(items), **(others or {})}
        buckets = {str(path): {"entries": entries} for path, entries in projects.items()}
        self.path.write_text(json.dumps({"version": 4, "projects": buckets}))

    def configure(self, **values):
        self.settings.write_text(json.dumps({"version": 3, **values}))

    def stored(self):
        return json.loads(self.path.read_bytes())["projects"][str(self.world.root)]["entries"]

    def open(self, path=None, **options):
        return self.world.open(path, now=NOW, source="memoir", **options)


@pytest.fixture
def memoir(world):
    return Memoir(world)


@pytest.fixture
def set_zone(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("the time zone can't be changed here")

    def set_zone(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    yield set_zone
    monkeypatch.undo()
    time.tzset()
