"""Tables about an atoms store. Each row leads to the atoms that it counts."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from loresift.entry import Entry
from loresift.reason import Reason, Refusal, why
from loresift.report import Cell, Moment, Report, Row
from loresift.selection import Ask
from loresift.sources.atoms import capacity
from loresift.sources.atoms.atom import KINDS
from loresift.sources.atoms.gate import Gate, cost, rule_slots, rule_tokens
from loresift.sources.atoms.ledger import Compaction, compactions
from loresift.sources.atoms.recall import Recall
from loresift.sources.atoms.snapshot import AtomsSnapshot
from loresift.sources.atoms.state import query_lines
from loresift.sources.workspace import Workspace

_NEXT_TO_GO = 10
_MOST_ROWS = capacity.MAX_LIVE


def reports(snapshot: AtomsSnapshot, ask: Ask, workspace: Workspace) -> list[Report]:
    live = snapshot.live
    tables = [
        *_about_recall(snapshot, ask),
        *([_baseline(workspace, ask)] if snapshot.exists else ()),
        _counts(why("atoms.by-kind"), "kind", live, KINDS, _named),
        _counts(why("atoms.by-weight"), "weight", live, range(5, 0, -1), int),
        _capacity(snapshot, ask.now),
        _timeline(snapshot),
        _lifecycle(snapshot),
    ]
    return [table for table in tables if table.rows or table.notes]


def _about_recall(snapshot: AtomsSnapshot, ask: Ask) -> Iterator[Report]:
    if not snapshot.settings["injectRecall"]:
        return
    recall = Recall(snapshot, ask)
    gate = recall.gate
    if ask.request is not None:
        members = _ids_by(gate.ranked, "kind")
        rows = (
            Row((_named(e.kind), e.logit, e.gate, _yes_or_no(e.activated)), members[e.kind])
            for e in gate.experts
        )
        columns = _columns("kind", "strength", "gate-share", "recalled-from")
        yield Report(why("atoms.experts"), columns, tuple(rows))
    if ask.request is not None and query_lines(snapshot.state):
        alone = Gate(snapshot.live, ask.request, ask.now)
        chosen = alone.choose(recall.budget, recall.limit).chosen.values()
        yield _scored(why("atoms.request-alone"), chosen, alone)
    if crowded := recall.crowded_out:
        slots, tokens = rule_slots(recall.limit), rule_tokens(recall.budget)
        note = why("atoms.rules-crowded", count=len(crowded), slots=slots, tokens=tokens)
        yield _scored(why("atoms.crowded-rules"), crowded[:_MOST_ROWS], gate, note)


def _scored(title: Reason, atoms: Iterable[Entry], gate: Gate, *notes: Reason) -> Report:
    rows = (Row((atom.label, gate.scores[atom.id], cost(atom)), (atom.id,)) for atom in atoms)
    return Report(title, _columns("atom", "score", "tokens"), tuple(rows), notes)


def _baseline(workspace: Workspace, ask: Ask) -> Report:
    title, columns = why("state.baseline"), _columns("part", "tokens", "sent")
    try:
        block = workspace.baseline(Ask(ask.now, ask.host))
    except Refusal as refusal:
        return Report(title, columns, (), (refusal.reason,))
    if not block.text:
        return Report(title, columns, (), block.notes)
    rows = (Row((_named(p.name), p.cost, _yes_or_no(p.kept)), text=p.text) for p in block.parts)
    note = why("state.baseline-tier", tier=block.tier, used=block.used, budget=block.budget)
    return Report(title, columns, tuple(rows), (note,))


def _counts(
    title: Reason, field: str, live: list[Entry], order: Iterable[Any], cell: Callable[[Any], Cell]
) -> Report:
    ids = _ids_by(live, field)
    rows = (Row((cell(value), len(ids[value])), ids[value]) for value in order if value in ids)
    return Report(title, _columns(field, "atom-count"), tuple(rows))


def _capacity(snapshot: AtomsSnapshot, now: int) -> Report:
    live, limit = snapshot.live, capacity.MAX_LIVE
    shown = min(max(len(live) - limit, _NEXT_TO_GO), _MOST_ROWS)
    rows = (
        Row((atom.label, _named(atom.kind), round(capacity.retention(atom, now), 2)), (atom.id,))
        for atom in capacity.erasing_order(live, now)[:shown]
    )
    forgotten = len(snapshot.entries) - len(live)
    note = why("atoms.capacity", live=len(live), limit=limit, forgotten=forgotten)
    columns = _columns("atom", "kind", "retention")
    return Report(why("atoms.next-to-go"), columns, tuple(rows), (note,) if live else ())


def _timeline(snapshot: AtomsSnapshot) -> Report:
    logged, ids = compactions(snapshot.ledger), _ids_by(snapshot.entries.values(), "compaction")
    rows = (
        Row(
            (
                None if row.time is None else Moment(row.time),
                row.turn,
                row.added,
                row.reinforced,
                row.statements_skipped,
                _outcome(row),
            ),
            ids.get(row.id, ()),
        )
        for row in reversed(logged)
    )
    columns = _columns(
        "compacted", "turn", "atoms-added", "atoms-reinforced", "lines-skipped", "outcome"
    )
    return Report(why("atoms.compactions"), columns, tuple(rows), _totals(logged))


def _totals(logged: Sequence[Compaction]) -> tuple[Reason, ...]:
    skipped = Counter(row.skip_reason for row in logged if row.skip_reason)
    produced, atoms = len(logged) - skipped.total(), sum(row.added for row in logged)
    totals = why("atoms.compaction-totals", total=len(logged), produced=produced, atoms=atoms)
    causes = (
        why("atoms.compactions-skipped", cause=cause, count=count)
        for cause, count in skipped.most_common()
    )
    return (totals, *causes) if logged else ()


def _outcome(row: Compaction) -> Reason:
    if row.skip_reason == "unknown" and row.reinforced:
        return _named("only-reinforced")
    return _named(row.skip_reason or "produced-atoms")


def _lifecycle(snapshot: AtomsSnapshot) -> Report:
    rows = (
        Row((atom.label, _named(snapshot.lifecycle[atom.id])), (atom.id,))
        for atom in snapshot.live
        if atom.id in snapshot.lifecycle
    )
    return Report(why("atoms.out-of-use"), _columns("atom", "status"), tuple(rows))


def _ids_by(atoms: Iterable[Entry], field: str) -> dict[Any, tuple[str, ...]]:
    groups: dict[Any, list[str]] = {}
    for atom in atoms:
        groups.setdefault(atom.value(field), []).append(atom.id)
    return {value: tuple(ids) for value, ids in groups.items()}


def _named(word: str) -> Reason:
    return why("atoms.word", word=word)


def _columns(*words: str) -> tuple[Reason, ...]:
    return tuple(map(_named, words))


def _yes_or_no(answer: bool) -> Reason:
    return why("atoms.yes") if answer else why("atoms.no")
