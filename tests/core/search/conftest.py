import json

import pytest

from loresift.units import DAY, iso, parse_time

NOW = parse_time("2026-06-15T12:00:00Z")


class Shop:
    """A lore store that is written as another program would write it."""

    now = NOW

    def __init__(self, world):
        self.world = world

    def write(self, id, body, *, days=1, **fields):
        time = iso(NOW - days * DAY)
        fields = {"id": id, "title": "", "created": time, "updated": time} | fields
        head = "".join(f"{k}: {json.dumps(v, ensure_ascii=False)}\n" for k, v in fields.items())
        return self.world.write(f".dsh/lore/entries/note--{id}.md", f"---\n{head}---\n\n{body}\n")

    def fill(self, count, start=0):
        for n in range(start, start + count):
            self.write(f"f{n:05}", f"filler number {n} of batch{n % 7}", origin="auto")

    def open(self):
        self.project = self.world.open(now=self.now)
        self.finder = self.project.finder
        return self.project

    def ids(self, query, limit=10):
        return [hit.entry.id for hit in self.project.search(query, limit)]

    def narrowed(self, query):
        return sorted(hit.entry.id for hit in self.finder.narrow(query).hits)

    def marked(self, query, text):
        return [text[start:end] for start, end in self.finder.search(query, 10).spans(text)]


@pytest.fixture
def shop(world):
    return Shop(world)
