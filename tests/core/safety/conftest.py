import json
import os
import shutil
import signal
import sys
import traceback

import pytest

from loresift.change import Add
from loresift.entry import Draft
from loresift.sources import FORMAT_NAMES

FACTS = (
    "Prices are whole cents, never floats.",
    "Migrations run before the seed script.",
    "不要直接改生成的代码。",
    "Webhook handlers must be idempotent.",
)


class Lab:
    """A store of one format with four entries, which can be put back and written by children."""

    def __init__(self, world, format):
        self.world, self.format = world, format
        project = self.open()
        self.key = project.destination().key
        self.path = project.destination().source.path
        drafts = [Draft(title=f"Fact {'ABCD'[n]}", body=body) for n, body in enumerate(FACTS)]
        if "title" not in {field.name for field in project.destination().fields()}:
            drafts = [Draft(body=body) for body in FACTS]
        made = project.apply([Add(self.key, draft) for draft in drafts]).or_raise()
        self.ids = [entry.id for entry in made.entries]

    def open(self, **options):
        return self.world.open(source=self.format, **options)

    def state(self):
        """What a person would see after a restart. The store must be whole."""
        project = self.open()
        assert project.problems() == []
        store = project.store(self.key)
        # An entry without fields is only a line in a derived file, and not in the store.
        return sorted((e.body, e.status, e.pinned) for e in project.entries() if store.fields(e))

    def files(self):
        """The bytes of every file that isn't loresift's own."""
        own = self.world.env.state_dir, self.world.env.cache_dir
        return {
            path: path.read_bytes()
            for top in (self.world.root, self.world.home)
            for path in top.rglob("*")
            if path.is_file() and not any(map(path.is_relative_to, own))
        }

    def checkpoint(self):
        """Gives the function that puts the project and the home back as they are now."""
        tops = self.world.root, self.world.home
        for top in tops:
            shutil.copytree(top, top.with_suffix(".saved"))

        def put_back():
            for top in tops:
                for child in top.iterdir():
                    shutil.rmtree(child) if child.is_dir() else child.unlink()
                shutil.copytree(top.with_suffix(".saved"), top, dirs_exist_ok=True)

        return put_back

    @staticmethod
    def start_child(work):
        """Gives the function that waits for what `work` returns, which is None if it is killed."""
        if not hasattr(os, "fork"):
            pytest.skip("needs fork")
        reader, writer = os.pipe()
        if (pid := os.fork()) == 0:
            try:
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(120)
                os.write(writer, json.dumps(work()).encode())
                os._exit(0)
            except BaseException:
                traceback.print_exc()
                sys.stderr.flush()
            finally:
                os._exit(1)
        os.close(writer)

        def wait():
            with open(reader, "rb") as pipe:
                answer = pipe.read()
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            assert status in (0, -signal.SIGKILL), "the child failed"
            return json.loads(answer or "null")

        return wait

    def in_child(self, work):
        return self.start_child(work)()


@pytest.fixture(params=FORMAT_NAMES)
def lab(request, world):
    return Lab(world, request.param)


@pytest.fixture
def lore(world):
    return Lab(world, "lore")
