"""What a change did, for people and for scripts."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from loresift.change import Outcome, Step
from loresift.project import Project
from loresift.units import iso
from loresift_tui.cli.output import complain, note, print_json, print_text
from loresift_tui.safe_text import shown
from loresift_tui.wording import say
from loresift_tui.wording.outcomes import say_outcome

_LABEL_WIDTH = 60


def report(args: Namespace, project: Project, outcome: Outcome) -> int:
    """Say what was done, what entered or left the context, and what was refused."""
    if args.json:
        print_json(outcome_json(project, outcome))
    elif outcome.step or not outcome.refusals:
        print_text(say_outcome(outcome, _LABEL_WIDTH))
    return report_trouble(outcome)


def report_entry(args: Namespace, project: Project, outcome: Outcome) -> int:
    """The outcome of changes to one entry. Its id comes first, as an edit may change that."""
    from loresift.project.exchange import as_json

    if outcome.entries and (outcome.step or not outcome.refusals):
        entry = project.get(outcome.entries[-1].key) or outcome.entries[-1]
        if args.json:
            print_json(as_json(project, [entry])[0])
        else:
            print_text(f"{entry.id}  {say_outcome(outcome, _LABEL_WIDTH)}")
    return report_trouble(outcome)


def report_trouble(outcome: Outcome) -> int:
    """Notes and refusals, each once, on standard error. Returns the exit status."""
    for text in dict.fromkeys(map(say, outcome.notes)):
        note(shown(text))
    for reason in {say(refusal.reason): refusal.reason for refusal in outcome.refusals}.values():
        complain(reason)
    return 1 if outcome.refusals else 0


def outcome_json(project: Project, outcome: Outcome) -> dict[str, Any]:
    return {
        "step": outcome.step and step_json(outcome.step),
        "ids": [entry.id for entry in outcome.entries],
        "moves": [
            {
                "id": move.entry.id,
                "store": project.store(move.entry.store).name,
                "before": move.before,
                "after": move.after,
            }
            for move in outcome.moves
        ],
        "refused": [
            {"reason": refusal.reason.code, "message": shown(say(refusal.reason))}
            for refusal in outcome.refusals
        ],
    }


def step_json(step: Step) -> dict[str, Any]:
    return {
        "id": step.id,
        "time": iso(step.time),
        "actor": step.actor.kind,
        "via": step.actor.via,
        "session": step.actor.session,
        "action": step.action,
        "label": step.label,
        "count": step.count,
        "subject": shown(step.subject),
        "reverts": step.reverts,
        "undoable": step.undoable,
        "complete": step.complete,
    }
