import pytest

from loresift.change import Act, Forget, Update
from loresift.sources.claude.projects import encode
from support import contents


class Memory:
    """The project's main store, where Claude Code keeps it."""

    def __init__(self, world):
        self.world = world
        self.path = world.home / ".claude/projects" / encode(world.root.resolve()) / "memory"

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, name="MEMORY.md"):
        return (self.path / name).read_bytes().decode()

    def files(self):
        return contents(self.path)

    def fill(self, index, ids=""):
        """An index, and a topic for each of the ids."""
        for id in ids.split():
            front = f"name: {id}\ndescription: About {id}\ntype: project\n"
            self.write(f"{id}.md", f"---\n{front}---\n\nAll there is to {id}.\n")
        self.write("MEMORY.md", index)
        return self.open()

    def open(self):
        self.project = self.world.open(source="claude")
        self.store = self.project.destination()
        return self

    def note(self, title):
        return next(e for e in self.project.entries() if e.title == title and e.kind == "note")

    def act(self, id, verb):
        return self.project.apply([Act(self.store.key, id, verb)])

    def update(self, id, **fields):
        return self.project.apply([Update(self.store.key, id, fields)])

    def forget(self, *ids):
        return self.project.apply([Forget(self.store.key, id) for id in ids])

    def undo(self):
        return self.project.changes.undo()

    def marks(self):
        return dict(self.store.selection().marks)

    def findings(self):
        self.project.refresh()
        found = self.store.source.check(self.store.snapshot, self.store.ask())
        return {finding.reason.code.removeprefix("claude."): finding for finding in found}


@pytest.fixture
def memory(world):
    return Memory(world)
