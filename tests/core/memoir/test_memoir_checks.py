import json
import os

import pytest

from loresift.doctor import examine, next_fixes
from loresift_tui.wording import say
from support import add, contents


def findings(project):
    project.refresh()
    found = examine(project.candidates.values())
    assert all(say(one.reason) != one.reason.code for one in found)
    return found


def names(project):
    return sorted(one.reason.code for one in findings(project))


def aged(path, text):
    path.write_text(text, "utf-8")
    os.utime(path, (0, 0))


def test_a_healthy_store_has_no_findings(memoir):
    project = memoir.open()
    assert names(project) == []
    add(project, "A later fact.", supersedes=add(project, "Prices are cents.", tags=("a",)).id)
    assert names(project) == []


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"reviewedBy": "lin"}, "memoir.untidy"),
        ({"importance": "5"}, "memoir.untidy"),
        ({"id": f"{1:012x}"}, "memoir.same-id"),
        ({"status": "superseded"}, "memoir.no-successor"),
        ({"content": "x" * 5000}, "memoir.oversized"),
        ({"section": "note", "pinned": True}, "memoir.idle-pins"),
    ],
)
def test_faults_in_entries(memoir, fields, code):
    memoir.write(memoir.item(1), memoir.item(2, **fields))
    assert names(memoir.open()) == [code]


def test_a_pinned_lesson_that_actions_push_out(memoir):
    memoir.write(memoir.item(1, pinned=True), memoir.item(2, "x" * 4000, section="actions"))
    [found] = findings(memoir.open())
    assert (found.reason.code, found.ids) == ("memoir.pins-without-room", (f"{1:012x}",))


@pytest.mark.parametrize("started_again", [False, True])
def test_a_store_that_was_set_aside(memoir, started_again):
    memoir.path.with_suffix(".json.corrupt.1795176000000.7.0a1b2c3d").write_text("{")
    if started_again:
        memoir.write(memoir.item(1))
    assert names(memoir.open()) == ["memoir.set-aside"]


def test_what_may_hold_a_memory_or_be_in_use_has_no_fix(memoir):
    memoir.write(memoir.item(1))
    aged(memoir.path.with_suffix(".json.tmp.7.0a1b2c3d.failed"), "{}")
    aged(memoir.lock, json.dumps({"pid": os.getpid(), "createdAt": 0, "nonce": "ab"}))
    memoir.configure(hotMemoryTokens=0)
    found = findings(memoir.open())
    assert [one.reason.code for one in found] == [
        "memoir.old-lock",
        "memoir.failed-write",
        "memoir.settings-ignored",
    ]
    assert next_fixes(found) == []


def test_safe_fixes_mend_and_can_be_undone(memoir, world):
    memoir.write(memoir.item(1))
    memoir.view.write_text("# M\n\n## Notes\n\n- [2026-01-01 10:00] [Notes] A colleague's.\n")
    memoir.settings.write_text('\ufeff{"language": "en"}', "utf-8")
    aged(memoir.lock, "")
    aged(memoir.view.with_suffix(".md.tmp.7.0a1b2c3d"), "# M")
    project = memoir.open()
    before, steps = contents(memoir.home) | contents(world.root), 0
    assert findings(project)[0].severity == "error"
    while fixes := next_fixes(findings(project)):
        steps += bool(project.apply(fixes, "fix").or_raise().step)
        assert steps < 4
    assert (names(project), len(project.entries())) == (["memoir.strays"], 2)
    assert project.stores[0].snapshot.settings["language"] == "en"
    for _ in range(steps):
        project.changes.undo().or_raise()
    assert contents(memoir.home) | contents(world.root) == before
