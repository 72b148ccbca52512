"""Whatever a file holds, it loads, can be shown in words, and an edit touches only its atom."""

import json
import shutil

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from loresift.change import Act, Forget, Update
from loresift.reason import Reason
from loresift.selection import Ask
from loresift_tui.wording import say

KEYS = (
    *("kind", "tags", "files", "weight", "confidence", "standing", "seen", "createdAt"),
    *("updatedAt", "source", "forgotten", "sessionId", "compactionId", "seq", "at", "skipReason"),
    *("atomsAdded", "task", "title", "next", "step", "git", "head", "rev", "progress", "summary"),
    *("by", "fields", "name", "projectId", "values", "recallLimit", "routerTier", "documents"),
)
ODD = st.sampled_from(["", " 3 ", "0x10", "1e999", "\ud83d", "constraint", "2026-01-01", 10**400])
JUNK = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | ODD,
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4)
    ),
    max_leaves=6,
)
OBJECT = st.dictionaries(st.sampled_from(KEYS), JUNK, max_size=8)
ATOM = st.builds(lambda text, rest: {**rest, "text": text}, st.sampled_from("aAbcd好"), OBJECT)
CLUSTER = st.lists(ATOM | JUNK, min_size=1, max_size=3).map(
    lambda members: {"type": "cluster", "schema": 1, "id": "cluster-" + "0" * 16, "atoms": members}
)
FILE = st.builds(
    lambda first, rest: [first, *rest], ATOM, st.lists(ATOM | CLUSTER | JUNK, max_size=5)
)
one_world = settings(suppress_health_check=list(HealthCheck), max_examples=40)


def worded(reason):
    return say(reason) != reason.code


@one_world
@given(FILE, OBJECT)
def test_any_json_loads_and_is_put_into_words(atoms, records, other):
    for name in ("project.json", "index.json", "arch.json", "memory/lifecycle.json"):
        atoms.world.write(atoms.folder / name, json.dumps(other))
    for name in ("current.json", "journal.jsonl", "compactions.jsonl"):
        atoms.world.write(atoms.folder / "state" / name, json.dumps({**other, "compactionId": "c"}))
    atoms.world.write(atoms.settings_file, json.dumps(other))
    entries = atoms.write(*records)
    reasons = [problem.reason for problem in atoms.project.problems()]
    reasons += [found.reason for found in atoms.check().values()]
    for selection in (atoms.select(), atoms.select("a request", host="claude")):
        reasons += [*selection.notes, *(selection.explain(entry).reason for entry in entries)]
    for report in atoms.reports("a request").values():
        cells = [cell for row in report.rows for cell in row.cells if isinstance(cell, Reason)]
        reasons += [report.title, *report.columns, *report.notes, *cells]
    assert all(map(worded, reasons))
    assert atoms.workspace.state().exists and atoms.workspace.baseline(Ask(0, "dsh")).text


@one_world
@given(FILE, st.data())
def test_an_edit_leaves_the_other_atoms_and_undo_survives_an_outside_write(atoms, records, data):
    shutil.rmtree(atoms.store.state_dir, ignore_errors=True)
    before = {entry.id: entry for entry in atoms.write(*records)}
    key, id = atoms.key, data.draw(st.sampled_from(list(before)))
    changes = [Forget(key, id), Act(key, id, "promote"), Update(key, id, {"body": "reworded"})]
    outcome = atoms.apply(data.draw(st.sampled_from(changes))).or_raise()
    assert all(atoms.store.entries[other] == before[other] for other in before if other != id)
    assert all(map(worded, outcome.notes))
    if outcome.step:
        with atoms.file.open("a") as file:
            file.write("\n")
        atoms.project.changes.undo().or_raise()
    assert atoms.store.entries == before
