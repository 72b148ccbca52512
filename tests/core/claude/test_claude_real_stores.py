import re

import pytest

from loresift.change import Act, Forget, Update
from loresift.doctor import examine, next_fixes
from support import SHARED, contents, copy_writable, needs_shared

pytestmark = needs_shared

REAL = SHARED / "real"
TOPICS = {
    "compose-envkit": 75,
    "miniclaw": 13,
    "mix-calculator": 62,
    "pupu": 59,
    "the-library": 95,
    "umrs": 39,
}
OPERATIONS = [
    lambda entry: Forget(*entry.key),
    lambda entry: Update(
        *entry.key, {"title": f"{entry.title}: #1", "body": f"{entry.body}\nMore"}
    ),
    lambda entry: Update(*entry.key, {"hook": "new", "name": "new", "kind": "user"}),
    *(
        lambda entry, verb=verb: Act(*entry.key, verb)
        for verb in ("pin", "retire", "restore", "promote", "extract")
    ),
]


@pytest.mark.parametrize(("name", "count"), TOPICS.items())
def test_every_topic_is_listed_with_its_whole_description(world, name, count):
    project = world.open(REAL / name)
    topics = [entry for entry in project.entries() if "name" in entry.extra]
    assert (len(topics), project.problems()) == (count, [])
    for entry in topics:
        with open(entry.path, encoding="utf-8") as file:
            if written := re.search(r"^description:(.*)", file.read(), re.M):
                assert re.findall(r"\w+", entry.title) == re.findall(r"\w+", written[1])
    for index in (REAL / name).rglob("MEMORY.md"):
        assert len(world.open(index.parent).stores) == 1


@pytest.mark.parametrize("name", TOPICS)
def test_every_operation_is_undone_byte_for_byte(world, tmp_path, name):
    folder = copy_writable(REAL / name, tmp_path / name)
    before, project = contents(folder), world.open(folder)
    for make in OPERATIONS:
        if project.apply([make(entry) for entry in project.entries()]).step:
            project.changes.undo().or_raise()
        assert contents(folder) == before
    project.apply(next_fixes(examine(project.stores)), "fix").or_raise()
    assert not next_fixes(examine(project.stores))
    if contents(folder) != before:
        project.changes.undo().or_raise()
    assert contents(folder) == before


def test_the_rule_past_the_cut_is_brought_into_the_context(world, tmp_path):
    project = world.open(copy_writable(REAL / "umrs/rust-developer", tmp_path / "store"))
    (rule,) = [entry for entry in project.entries() if "set_var" in entry.title]
    assert project.explain(rule).reason.code == "claude.note-cut"
    outcome = project.apply([Act(*rule.key, "promote")])
    assert rule.body in project.stores[0].selection().text
    assert any(not move.gained for move in outcome.moves)


def test_findings_with_one_cause_are_one(world):
    found = {d.reason.code: d for d in examine(world.open(REAL / "the-library").stores)}
    second = found["claude.second-index"]
    assert (second.reason.params["count"], len(second.fix)) == (43, 1)
    assert (len(found["claude.yaml-cut"].ids), len(found["claude.yaml-rejected"].ids)) == (13, 10)
