import json
import os
from pathlib import Path

import pytest

from loresift.change import Add
from loresift.entry import Draft
from loresift.selection import Ask
from loresift.sources.atoms.settings import settings_key
from loresift.units import parse_time
from support import copy_writable

CASES = Path(__file__).parents[2] / "data" / "atoms"
NOW = parse_time("2026-12-01T12:00:00.000Z")


class Atoms:
    """The atoms store of the throw-away project, on a clock that stands still."""

    now = NOW

    def __init__(self, world):
        self.world, self.folder = world, world.root / ".dsh-memory"
        self.file = self.folder / "memory" / "atoms.jsonl"
        key = settings_key(os.path.normcase(os.path.realpath(world.root)))
        self.settings_file = self.folder / "settings" / f"{key}.json"
        self.open()

    def open(self):
        self.project = self.world.open(now=NOW, source="atoms")
        (self.store,) = self.project.candidates.values()
        self.key, self.workspace = self.store.key, self.store.source.workspace()
        return self

    def copy(self, case):
        """Start from a stored case, named by its number. Returns the plugin's answers."""
        (folder,) = CASES.glob(f"{case}-*")
        copy_writable(folder / "dsh-memory", self.folder)
        self.case = folder
        self.open()
        return json.loads((folder / "expected.json").read_bytes())

    def write(self, *records):
        lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
        self.world.write(self.file, "".join(line + "\n" for line in lines))
        self.project.refresh()
        return list(self.store.entries.values())

    def override(self, **values):
        self.world.write(self.settings_file, json.dumps({"schema": 1, "values": values}))
        self.project.refresh()

    def profile(self, **config):
        rows = [{"id": "project-memory", "config": config}]
        self.world.write(self.world.home / ".dsh/profiles/main/cordis.patch.yml", json.dumps(rows))
        self.project.refresh()

    def apply(self, *changes):
        return self.project.apply(changes)

    def add(self, body, *, force=True, supersedes=None, **fields):
        return self.apply(Add(self.key, Draft(body=body, **fields), supersedes, force))

    def records(self):
        return [json.loads(line) for line in self.file.read_bytes().split(b"\n") if line.strip()]

    def select(self, request=None, **options):
        return self.store.select(Ask(NOW, request=request, **options))

    def reports(self, request=None):
        found = self.store.source.reports(self.store.snapshot, Ask(NOW, request=request))
        return {report.title.code: report for report in found}

    def check(self):
        self.project.refresh()
        found = self.store.source.check(self.store.snapshot, Ask(NOW))
        return {diagnosis.reason.code: diagnosis for diagnosis in found}


@pytest.fixture
def atoms(world):
    return Atoms(world)
