"""What a change did, for people and for scripts."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from loresift.change import Change, Outcome, Step
from loresift.project import Project
from loresift.units import iso
from loresift_tui.cli.diffs import print_diff
from loresift_tui.cli.output import complain, note, print_json, print_text
from loresift_tui.cli.progress import progress
from loresift_tui.i18n import _
from loresift_tui.safe_text import shown
from loresift_tui.wording import say
from loresift_tui.wording.outcomes import say_moves, say_outcome
lazy from loresift.project.exchange import as_json

LABEL_WIDTH = 60
_NOTHING = Outcome()


def add_dry_run(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--dry-run", action="store_true", help=_("show what would change, and write nothing")
    )


def carry_out(
    args: Namespace,
    project: Project,
    changes: Sequence[Change],
    label: str = "",
    known: Outcome = _NOTHING,
) -> int:
    """Make the changes as one step, or only show them. `known` adds its refusals and notes."""
    with progress(_("Saving")):
        done = project.changes.what_if(changes) if args.dry_run else project.apply(changes, label)
    outcome = replace(done, results=known.results + done.results, notes=known.notes + done.notes)
    if args.json or not args.dry_run:
        return report(args, project, outcome)
    for diff in project.changes.diffs(changes):
        print_diff(diff.path, diff.before, diff.after)
    print_text(" · ".join([_("Dry run: nothing was written"), *say_moves(outcome.moves)]))
    return report_trouble(outcome)


def report(args: Namespace, project: Project, outcome: Outcome) -> int:
    """Say what was done, what entered or left the context, and what was refused."""
    if args.json:
        print_json(outcome_json(project, outcome))
    elif outcome.step or not outcome.refusals:
        print_text(say_outcome(outcome, LABEL_WIDTH))
    return report_trouble(outcome)


def report_entry(args: Namespace, project: Project, outcome: Outcome) -> int:
    """The outcome of changes to one entry. Its id comes first, as an edit may change that."""
    if outcome.entries and (outcome.step or not outcome.refusals):
        entry = project.get(outcome.entries[-1].key) or outcome.entries[-1]
        if args.json:
            print_json(as_json(project, [entry])[0])
        else:
            print_text(f"{entry.id}  {say_outcome(outcome, LABEL_WIDTH)}")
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
        "notes": [shown(say(reason)) for reason in outcome.notes],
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
