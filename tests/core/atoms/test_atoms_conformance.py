"""Answers recorded from the plugin's own store, gate and state logic."""

import json
from collections import Counter
from pathlib import Path

import pytest

from loresift.change import Add, Forget
from loresift.entry import Draft
from loresift.sources.atoms import baseline, capacity, state
from loresift.sources.atoms.atom import atom_id, clean_text, tokens_in
from loresift.sources.atoms.checkout import Checkout, freshness
from loresift.sources.atoms.gate import Gate, tokenize
from loresift.sources.atoms.settings import settings_key
from loresift.units import parse_time
from support import codes, contents

EXPECTED = {
    path.parent.name[:2]: json.loads(path.read_bytes())
    for path in sorted((Path(__file__).parents[2] / "data" / "atoms").glob("*/expected.json"))
}


def each(key):
    rows = [
        pytest.param(case, row, id=f"{case}-{number}")
        for case, expected in EXPECTED.items()
        for number, row in enumerate(expected.get(key, ()))
    ]
    return pytest.mark.parametrize(("case", "row"), rows)


@pytest.mark.parametrize("case", EXPECTED)
def test_a_store_reads_as_the_plugin_reads_it_and_is_left_alone(atoms, case):
    expected = atoms.copy(case)
    before = contents(atoms.folder)
    entries = list(atoms.store.entries.values())
    assert [entry.id for entry in entries] == [atom["id"] for atom in expected["atoms"]]
    for entry, atom in zip(entries, expected["atoms"], strict=True):
        assert (entry.body, entry.kind) == (atom["text"], atom["kind"])
        assert (list(entry.tags), list(entry.refs)) == (atom["tags"], atom["files"])
        assert (entry.pinned, entry.status == "forgotten") == (atom["standing"], atom["forgotten"])
        assert all(entry.extra[name] == atom[name] for name in ("weight", "confidence", "seen"))
        assert entry.updated == (parse_time(atom["updatedAt"]) or entry.created)
        assert entry.session == atom["source"]["sessionId"]
    assert len(atoms.store.snapshot.problems) == expected["read"]["invalid"]
    by_kind = atoms.reports("a request")["atoms.by-kind"].rows
    counts = {row.cells[0].params["word"]: len(row.ids) for row in by_kind}
    assert counts == expected["read"]["byKind"]
    atoms.check()
    assert contents(atoms.folder) == before


@each("ids")
def test_ids(case, row):
    text = clean_text(row["text"])
    assert (text, atom_id(row["kind"], text)) == (row["storedText"], row["id"])


@each("tokens")
def test_tokens(case, row):
    assert (tokenize(row["text"]), tokens_in(row["text"])) == (row["tokens"], row["estimate"])


@each("recalls")
def test_the_gate(atoms, case, row):
    atoms.copy(case)
    live = [atom for atom in atoms.store.snapshot.live if row.get("kind", atom.kind) == atom.kind]
    gate = Gate(live, row.get("queryText", row.get("request")), atoms.now)
    basket = gate.choose(row["settings"]["recallBudget"], row["settings"]["recallLimit"])
    assert list(basket.chosen) == row["selected"]
    assert [gate.scores[id] for id in basket.chosen] == row["scores"]
    assert (basket.used, gate.verdict(basket)) == (
        row["tokens"],
        (row["confidence"], row["coverage"]),
    )
    assert (
        sum(gate.is_unmatched_rule(basket, id) for id in basket.chosen)
        == (row["unmatchedStanding"])
    )
    experts = [(e.kind, e.logit, e.gate, e.activated) for e in gate.experts]
    assert experts == [tuple(expert.values()) for expert in row["experts"]]


@pytest.mark.parametrize(
    ("case", "row"), [row for row in each("recalls").args[1] if "kind" not in row.values[1]]
)
def test_a_preview_recalls_what_the_plugin_does(atoms, case, row):
    expected = atoms.copy(case)
    atoms.override(**row["settings"], routerProvider="local", routerModel="small")
    if "state" in expected and "request" in row:  # the tool, which leaves the state out
        rows = atoms.reports(row["request"])["atoms.request-alone"].rows
        assert [each.ids[0] for each in rows] == row["selected"]
        return
    selection = atoms.select(row.get("request", "\n".join(row.get("userMessages", ())[-3:])))
    assert (list(selection.ids), selection.used) == (row["selected"], row["tokens"])
    assert [selection.explain(atoms.store.entries[id]).score for id in selection.ids] == (
        row["scores"]
    )
    assert bool(selection.shortlist) == row["smartAsksRouter"]


def remember(key, item):
    numbers = {name: item[name] for name in ("weight", "confidence") if name in item}
    tags = tuple(item.get("tags", ()))
    return Add(
        key, Draft(body=item["text"], kind=item["kind"], tags=tags, extra=numbers), force=True
    )


@pytest.mark.parametrize(
    ("case", "row"),
    [row for row in each("writes").args[1] if not row.values[1]["result"].get("pruned")],
)
def test_a_write_leaves_the_records_that_the_plugin_would(atoms, case, row):
    atoms.copy(case)
    make = remember if row["op"] == "remember" else Forget
    outcome = atoms.apply(*(make(atoms.key, item) for item in row["input"]))
    result = row["result"]
    assert len(outcome.refusals) == result.get("invalid", 0) + result.get("missing", 0)
    ours, written = dict(atoms.store.entries), atoms.file.read_bytes()
    if case == "07":  # the order of clusters is the plugin's own business
        assert set(ours) == set(row["idsAfter"])
    else:
        assert list(ours) == row["idsAfter"]
    if "fileAfter" in row:
        theirs = (atoms.case / row["fileAfter"]).read_bytes()
        atoms.file.write_bytes(theirs)
        assert atoms.open().store.entries == ours
        assert written == theirs or case != "01"


def test_we_name_the_atoms_that_the_plugin_erases_and_refuse_to_cause_it(atoms):
    row = atoms.copy("03")["writes"][0]
    before = atoms.file.read_bytes()
    changes = [remember(atoms.key, item) for item in row["input"]]
    outcome = atoms.apply(*changes)
    assert codes(outcome) == ["atoms.full"] * 3
    assert outcome.refusals[0].entry.id not in row["idsAfter"]
    assert atoms.file.read_bytes() == before
    stored = atoms.store.snapshot.live
    atoms.file.unlink()
    added = atoms.apply(*changes).entries
    lost = {atom.id for atom in capacity.erasing_order([*stored, *added], atoms.now)[:3]}
    assert lost == {atom.id for atom in (*stored, *added)} - set(row["idsAfter"])


def test_project_settings(atoms):
    expected = atoms.copy("03")["projectSettings"]
    assert settings_key(expected["projectRoot"]) == expected["key"]
    (atoms.folder / "settings" / f"{expected['key']}.json").rename(atoms.settings_file)
    in_force = atoms.open().store.snapshot.settings
    assert {name: in_force[name] for name in expected["values"]} == expected["values"]


@pytest.mark.parametrize("case", ["04", "06"])
def test_the_compaction_timeline(atoms, case):
    expected = atoms.copy(case)
    summary, report = expected["compactionSummary"], atoms.reports()["atoms.compactions"]
    totals, *skips = (note.params for note in report.notes)
    assert totals == {name: summary[name] for name in ("total", "produced", "atoms")}
    assert {skip["cause"]: skip["count"] for skip in skips} == summary["byReason"]
    seen_by = Counter(atom["source"]["compactionId"] for atom in expected["atoms"])
    assert [len(row.ids) for row in reversed(report.rows)] == [
        seen_by[row["compactionId"]] for row in expected["compactions"]
    ]


@each("stateWrites")
def test_a_state_write(atoms, case, row):
    assert atoms.copy(case)["state"] == atoms.store.snapshot.state
    before = contents(atoms.folder)
    outcome = atoms.project.workspaces.save(atoms.workspace.update(row["patch"], row["baseRev"]))
    assert atoms.workspace.state().revision == row["rev"]
    assert codes(outcome) == ["record.conflict"] * (row["status"] == "conflict")
    if row["status"] != "written":
        assert (outcome.step, contents(atoms.folder)) == (None, before)
        return
    written = (atoms.folder / "state/current.json").read_bytes().decode()
    assert written == json.dumps(row["stateAfter"], indent=2, ensure_ascii=False) + "\n"
    journal = (atoms.folder / "state/journal.jsonl").read_bytes().splitlines()
    assert list(map(json.loads, journal)) == [*EXPECTED[case]["journal"], row["journalRow"]]


@each("baselines")
def test_the_baseline(atoms, case, row):
    stored = state.coerce(atoms.copy(case)["state"])
    git = {name: value for name, value in row["git"].items() if name != "kind"}
    checkout = Checkout(**git) if git else None
    name = json.loads((atoms.folder / "project.json").read_bytes())["name"]
    pieces = list(baseline.pieces(name, stored, checkout, ()))
    block = baseline.fit(pieces, row["l0Budget"], row["l1Budget"], None, False)
    assert freshness(stored["git"], checkout).verdict == row["staleness"]
    assert {piece.name: piece.length for piece in pieces} == row["partChars"]
    assert block.tier == row["tier"]
    assert [part.name for part in block.parts if part.kept] == row["kept"]
    assert [part.name for part in block.parts if not part.kept] == row["dropped"]
