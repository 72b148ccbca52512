"""`loresift history [STEP]`"""

from argparse import ArgumentParser, Namespace
from typing import Any

from loresift.reason import Refusal
from loresift.stores.history import Past
from loresift.units import iso
from loresift_tui.cli.diffs import diff_lines, print_diff
from loresift_tui.cli.opening import load
from loresift_tui.cli.options import count, examples
from loresift_tui.cli.output import note, on_terminal, print_json, print_text
from loresift_tui.cli.results import LABEL_WIDTH, step_json
from loresift_tui.cli.table import Span, print_lines, print_table
from loresift_tui.i18n import _
from loresift_tui.past import changed_texts, what, who
from loresift_tui.wording.amounts import age

_SHORT_ID = 8


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("step", nargs="?", metavar="STEP", help=_("only this step, with its diff"))
    parser.add_argument("--diff", action="store_true", help=_("show what each step changed"))
    parser.add_argument("--limit", type=count, metavar="N", help=_("at most this many"))
    examples(parser, "loresift history", "loresift history --diff --limit 3")


def run(args: Namespace) -> int:
    project = load(args)
    history = project.changes.history()
    if args.step:
        history = [past for past in history if past.step.id.endswith(args.step)]
        if len(history) != 1:
            raise Refusal("undo.unknown-step", step=args.step)
    history, with_diffs = history[: args.limit], args.diff or bool(args.step)
    now = project.env.clock()
    if args.json:
        print_json([_as_json(past, with_diffs) for past in history])
    elif with_diffs:
        for past in history:
            print_lines([[span for cell in _row(past, now) for span in (cell, "  ")][:-1]])
            for name, before, after in changed_texts(past):
                print_diff(name, before, after)
            print_text("")
    elif history:
        print_table((_("step"), _("when"), _("by"), _("what")), [_row(p, now) for p in history])
    elif on_terminal():
        note(_("Nothing has been changed here with loresift yet."))
    return 0


def _row(past: Past, now: int) -> list[Span]:
    step = past.step
    return [
        (step.id[-_SHORT_ID:], "cyan"),
        (age(step.time, now) if on_terminal() else iso(step.time), "dim"),
        (who(step), "dim"),
        (what(past, LABEL_WIDTH), "dim" if past.undone else ""),
    ]


def _as_json(past: Past, with_diffs: bool) -> dict[str, Any]:
    step = step_json(past.step) | {
        "undone": past.undone,
        "stores": [store.name for store in past.stores],
    }
    if with_diffs:
        step["diff"] = "\n".join(
            line for change in changed_texts(past) for line in diff_lines(*change)
        )
    return step
