"""Edits, outside writes, undos and restarts in any order, against a model of a few lines."""

import itertools
import random
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from loresift.change import Actor, Add, Forget, Update
from loresift.entry import Draft

SOME = st.sets(st.integers(0, 9), min_size=1, max_size=3)


class Machine(RuleBasedStateMachine):
    """The model: the live bodies, and for each step those that it removed and added."""

    def __init__(self, lab, put_back):
        super().__init__()
        put_back()
        self.lab, self.project = lab, lab.open()
        self.ours = {entry.body for entry in self.project.entries()}
        self.theirs = set()
        self.done, self.undone = [], []
        self.numbers = itertools.count()

    def new_body(self):
        """Each gets a file name of its own."""
        return f"Note {random.Random(next(self.numbers)).randbytes(12).hex(' ', 3)} 记"

    def live(self, project):
        return {entry.body: entry for entry in project.entries() if entry.status == "active"}

    def pick(self, numbers):
        bodies, live = sorted(self.ours), self.live(self.project)
        return [live[body] for body in sorted({bodies[n % len(bodies)] for n in numbers})]

    def step(self, changes, removed, added):
        self.project.apply(changes).or_raise()
        self.done.append(({entry.body for entry in removed}, set(added)))
        self.ours = self.ours - self.done[-1][0] | set(added)
        self.undone.clear()

    @rule(count=st.integers(1, 3))
    def add(self, count):
        bodies = [self.new_body() for _ in range(count)]
        self.step([Add(self.lab.key, Draft(body=body)) for body in bodies], (), bodies)

    @precondition(lambda self: self.ours)
    @rule(numbers=SOME)
    def edit(self, numbers):
        edits = [(entry, self.new_body()) for entry in self.pick(numbers)]
        changes = [Update(*entry.key, {"body": body}, entry) for entry, body in edits]
        self.step(changes, *zip(*edits, strict=True))

    @precondition(lambda self: self.ours)
    @rule(numbers=SOME)
    def forget(self, numbers):
        entries = self.pick(numbers)
        self.step([Forget(*entry.key, entry) for entry in entries], entries, ())

    @precondition(lambda self: self.ours)
    @rule(number=st.integers(0, 9))
    def replace(self, number):
        (old,), body = self.pick([number]), self.new_body()
        self.step([Add(self.lab.key, Draft(body=body), old.id)], [old], [body])

    @precondition(lambda self: self.done)
    @rule()
    def undo(self):
        self.project.changes.undo().or_raise()
        removed, added = self.done.pop()
        self.undone.append((removed, added))
        self.ours = self.ours - added | removed

    @precondition(lambda self: self.undone)
    @rule()
    def redo(self):
        self.project.changes.redo().or_raise()
        removed, added = self.undone.pop()
        self.done.append((removed, added))
        self.ours = self.ours - removed | added

    @rule()
    def agent_adds(self):
        body, agent = self.new_body(), self.lab.open(actor=Actor("agent", "tool"))
        agent.apply([Add(self.lab.key, Draft(body=body))]).or_raise()
        self.theirs.add(body)

    @precondition(lambda self: self.theirs)
    @rule()
    def someone_edits_the_files(self):
        old, new = min(self.theirs), self.new_body()
        paths = [path for path, data in self.lab.files().items() if old.encode() in data]
        for path in map(Path, paths):
            path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
        self.theirs ^= {old, new}

    @rule()
    def restart(self):
        self.project = self.lab.open()

    @invariant()
    def the_disk_holds_what_the_model_does(self):
        fresh = self.lab.open()
        assert fresh.problems() == []
        assert self.live(fresh).keys() == self.ours | self.theirs


def test_any_sequence_agrees_with_the_model(lab):
    put_back = lab.checkpoint()
    run_state_machine_as_test(
        lambda: Machine(lab, put_back),
        settings=settings(max_examples=8, phases=[Phase.generate], stateful_step_count=20),
    )
