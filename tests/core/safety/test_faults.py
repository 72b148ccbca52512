"""A write is stopped at each of its steps in turn. The store stays whole, and history true."""

import ctypes
import errno
import itertools
import os
import signal
import sys

import pytest

from loresift.change import Add, Forget, Redact, Update
from loresift.entry import Draft
from support import codes, contents

NEW = "Staging resets every night at two."
EDITED = "Seed data lives under fixtures."
CHANGING = ("os.rename", "os.remove", "os.link", "os.mkdir", "os.chmod", "os.rmdir")


def add(lab, project):
    return project.apply([Add(lab.key, Draft(body=NEW), supersedes=lab.ids[3])])


def batch(lab, project):
    first, second, third, _ = lab.ids
    edit = Update(lab.key, third, {"body": EDITED})
    return project.apply([Forget(lab.key, first), edit, Forget(lab.key, second)])


def undo(lab, project):
    return project.changes.undo()


def creates(event, arguments):
    return event == "open" and not isinstance(arguments[0], int) and arguments[2] & os.O_CREAT


def kill(count):
    steps = itertools.count()

    def hook(event, arguments):
        if (event in CHANGING or creates(event, arguments)) and next(steps) == count:
            os.kill(os.getpid(), signal.SIGKILL)

    return hook, steps


def full_disk(count):
    """From some point on, no file can be made."""
    steps = itertools.count()

    def hook(event, arguments):
        if creates(event, arguments) and next(steps) >= count:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), arguments[0])

    return hook, steps


def failing_disk(count):
    """From some point on, no file can be renamed."""
    steps = itertools.count()

    def hook(event, arguments):
        if event == "os.rename" and next(steps) >= count:
            raise OSError(errno.EIO, os.strerror(errno.EIO), arguments[0])

    return hook, steps


def attempt(lab, action, fault, count):
    project = lab.open()
    hook, steps = fault(count)
    sys.addaudithook(hook)
    outcome = action(lab, project)
    return {"codes": codes(outcome), "saved": bool(outcome.step), "met": next(steps) > count}


@pytest.mark.parametrize("fault", [kill, full_disk, failing_disk])
@pytest.mark.parametrize("action", [add, batch, undo])
def test_a_fault_at_any_step_loses_nothing(lab, action, fault):
    if action is undo:
        batch(lab, lab.open()).or_raise()
    before, known = lab.state(), len(lab.open().changes.history())
    put_back = lab.checkpoint()
    action(lab, lab.open()).or_raise()
    after = lab.state()
    for count in itertools.count():
        put_back()
        told = lab.in_child(lambda count=count: attempt(lab, action, fault, count))
        if told and not told["met"]:
            break
        now, project = lab.state(), lab.open()
        assert set(before) & set(after) <= set(now), count
        assert {body for body, *_ in now} <= {body for body, *_ in (*before, *after)}, count

        new_steps = [past.step for past in project.changes.history()[:-known]]
        if now != before:
            assert len(new_steps) == 1, count
        for step in new_steps:
            assert now == after or not step.complete, count
            assert now != before or lab.format == "claude", count  # an index line alone
        if told:
            assert told["saved"] == bool(new_steps), count
            expected = [] if now == after else ["write.partial"] if new_steps else ["write.failed"]
            assert sorted(set(told["codes"])) == expected or "write.partial" in told["codes"], count

        if action is undo and not any(step.complete for step in new_steps):
            project.changes.undo().or_raise()
            assert lab.state() == after, count
        elif new_steps and action is not undo:
            project.changes.undo().or_raise()
            assert lab.state() == before, count
        project.apply([Add(lab.key, Draft(body="The next write goes through."))]).or_raise()
        assert not [path for path in lab.files() if ".tmp" in path.name or ".lock" in path.name]
        if fault is kill:
            assert len(project.entries()) == len(lab.state()), count  # derived files caught up
    assert count > 1


def redact(lab, project):
    return project.apply([Redact(lab.key, ("cents", "seed script"))])


def test_history_says_that_a_secret_is_erased_only_once_it_is(lab):
    put_back = lab.checkpoint()
    for count in itertools.count(0, 2):
        put_back()
        told = lab.in_child(lambda count=count: attempt(lab, redact, kill, count))
        project = lab.open()
        step = project.changes.history()[0].step
        if step.label == "redact" and step.complete:
            assert not any("cents" in body or "seed script" in body for body, *_ in lab.state())
            assert not any(b"cents" in data for data in contents(project.env.state_dir).values())
        if told:
            break
    assert step.label == "redact"


def test_a_write_that_the_disk_cuts_short_changes_nothing(lab):
    resource = pytest.importorskip("resource")
    before = lab.files()

    def work():
        project = lab.open()
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        return codes(batch(lab, project))

    assert lab.in_child(work) == ["write.failed"] * 3
    assert lab.files() == before
    assert len(lab.open().changes.history()) == 1


def without_privileges():
    """Root may write anywhere until it gives up its capabilities."""
    if os.geteuid() == 0:
        version_3 = (ctypes.c_uint32 * 2)(0x20080522, 0)
        assert ctypes.CDLL(None).capset(version_3, (ctypes.c_uint32 * 6)()) == 0


@pytest.mark.parametrize("what", ["files", "folders"])
def test_a_read_only_store_can_be_read_and_refuses_writes(lab, what):
    before, state = lab.files(), lab.state()
    paths = {path.parent for path in before} if what == "folders" else set(before)

    def work():
        without_privileges()
        for path in paths:
            path.chmod(0o555)
        return lab.state() == state, codes(batch(lab, lab.open()))

    try:
        assert lab.in_child(work) == [True, ["write.failed"] * 3]
    finally:
        for path in paths:
            path.chmod(0o755)
    assert lab.files() == before
    assert len(lab.open().changes.history()) == 1


def test_a_store_that_may_not_be_read_is_not_empty_and_not_written(lab):
    before = lab.files()
    paths = {path.parent for path in before} - {lab.world.root}

    def work():
        without_privileges()
        for path in sorted(paths, reverse=True):
            path.chmod(0)
        project = lab.open()
        outcome = project.apply([Add(lab.key, Draft(body=NEW))])
        return bool(project.store(lab.key).snapshot.unreadable), bool(outcome.step)

    try:
        assert lab.in_child(work) == [True, False]
    finally:
        for path in sorted(paths):
            path.chmod(0o755)
    assert lab.files() == before
