"""What many tests need: a throw-away world, and the outside data where it is at hand."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from loresift import open_project
from loresift.change import Add
from loresift.entry import Draft
from loresift.env import Env

SHARED = Path(__file__).resolve().parents[2] / "shared"
LORESIFT = shutil.which("loresift", path=Path(sys.executable).parent)

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the outside test data is absent")


class World:
    def __init__(self, folder):
        self.home, self.root = folder / "home", folder / "shop"
        self.home.mkdir()
        (self.root / ".git").mkdir(parents=True)
        self.env = Env.under(self.home)

    def open(self, path=None, *, now=None, **options):
        env = self.env if now is None else Env.under(self.home, lambda: now)
        return open_project(path or self.root, env=env, **options)

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def run(self, *arguments, input=None):
        """The installed command, in the project."""
        return subprocess.run(
            [LORESIFT, *map(str, arguments)],
            cwd=self.root,
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def json(self, *arguments, input=None):
        done = self.run(*arguments, "--json", input=input)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)


def add(project, body, *, supersedes=None, force=False, **fields):
    change = Add(project.destination().key, Draft(body=body, **fields), supersedes, force)
    return project.apply([change]).or_raise().entries[0]


def contents(folder):
    """Every file's bytes, by relative path."""
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def copy_writable(source, target):
    shutil.copytree(source, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for folder in (target, *filter(Path.is_dir, target.rglob("*"))):
        folder.chmod(0o755)
    return target


def codes(outcome):
    return [refusal.reason.code for refusal in outcome.refusals]
