"""Generated projects to measure on, each with a home of its own."""

import json
import os
import random
import runpy
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from loresift import open_project
from loresift.env import Env
from loresift.storage.settings import UserSettings
from loresift.stores.connections import set_connection
from support import LORESIFT, SHARED

MAKE_STORE, FLOOR_APP = SHARED / "tools/make_store.py", SHARED / "tools/floor_app.py"
LARGE_ENTRY, PROJECTS, DOCUMENTS = "1mb-entry", "200-projects", "5000-documents"
SHAPES = {LARGE_ENTRY: 100, PROJECTS: 10_000, DOCUMENTS: 5_000}
"""With the entries that each counts as."""
ATOMS_CAP = 400

_PROJECT_COUNT = 200


@dataclass
class Sample:
    folder: Path
    format: str
    size: str
    """A number of entries, or one of `SHAPES`."""
    seed: int

    @property
    def entries(self):
        return SHAPES.get(self.size) or int(self.size)

    @property
    def root(self):
        return self.folder / "project"

    @property
    def env(self):
        return Env.under(self.folder / "home")

    @property
    def variables(self):
        return {"HOME": str(self.env.home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}

    @property
    def options(self):
        return ["--all-projects"] * (self.size == PROJECTS)

    @property
    def is_writable(self):
        return self.size != PROJECTS and (self.format != "atoms" or self.entries <= ATOMS_CAP)

    @property
    def queries(self):
        queries = json.loads((self.folder / "queries.json").read_text(encoding="utf-8"))
        return [f"is:doc {query}" for query in queries] if self.size == DOCUMENTS else queries

    def new_text(self):
        """Resembles no entry, nor an earlier text."""
        return " ".join("".join(random.choices("bdgklmaeiou", k=7)) for _ in range(20))

    def open(self):
        return open_project(self.root, env=self.env, all_projects=self.size == PROJECTS)

    def drop_cache(self):
        shutil.rmtree(self.env.cache_dir, ignore_errors=True)

    def connect(self, root, host="claude", *, connected=True):
        set_connection(UserSettings(self.env), root, host, self.format if connected else None)

    def run(self, *arguments, input=b""):
        """The seconds that a whole `loresift` process takes, and its output."""
        command, started = [LORESIFT, *map(str, arguments)], time.perf_counter()
        done = subprocess.run(
            command, cwd=self.root, env=self.variables, input=input, capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode()
        return time.perf_counter() - started, done.stdout

    def make(self):
        """Generating takes much memory, so call this in a process of its own."""
        tool = runpy.run_path(str(MAKE_STORE))
        count = {PROJECTS: self.entries // _PROJECT_COUNT, DOCUMENTS: 100}.get(self.size)
        first = tool["make_store"](self.folder, self.format, count or self.entries, self.seed)
        if self.size == LARGE_ENTRY:
            words = " ".join(memory.body for memory in first)
            self.first_entry_file().insert(words * (1_000_000 // len(words.encode())))
        elif count:
            more = list(tool["memories"](self.entries, random.Random(self.seed)))
            if self.size == DOCUMENTS:
                self._add_documents(more)
            else:
                self._add_projects(more, count, tool["WRITERS"][self.format])

    def first_entry_file(self):
        entries = self.open().entries()
        entry = next((entry for entry in entries if entry.pinned), entries[0])
        return EntryFile(Path(entry.path), entry.body[:24])

    def _add_documents(self, memories):
        for number, memory in enumerate(memories):
            path = self.root / f"docs/part-{number % 50}/page-{number}.md"
            path.parent.mkdir(parents=True, exist_ok=True)
            sections = (f"## {m.title}\n\n{m.body}\n" for m in memories[number - 5 : number])
            text = "\n".join([f"# {memory.title}\n\n{memory.body}\n", *sections])
            path.write_text(text, encoding="utf-8")

    def _add_projects(self, memories, each, write):
        shared_file = self.env.home / ".dsh/dsh-memoir.json"
        buckets = {}
        for number in range(_PROJECT_COUNT):
            root = self.root if number == 0 else self.folder / f"project-{number}"
            (root / ".git").mkdir(parents=True, exist_ok=True)
            write(root, self.env.home, memories[number * each : (number + 1) * each])
            if self.format == "memoir":
                buckets |= json.loads(shared_file.read_bytes())["projects"]
            elif self.format != "claude":
                self.connect(root)
        if buckets:
            text = json.dumps({"version": 4, "projects": buckets}, ensure_ascii=False, indent=2)
            shared_file.write_text(text + "\n", encoding="utf-8")


@dataclass
class EntryFile:
    """The file that holds an entry, for editing it as another program would."""

    path: Path
    opening: str
    """How the entry's body starts."""

    def insert(self, text):
        """Gives the moment at which the file was replaced."""
        aside, opening = self.path.with_name("aside"), self.opening.encode()
        aside.write_bytes(self.path.read_bytes().replace(opening, opening + text.encode(), 1))
        aside.replace(self.path)
        return time.perf_counter()
