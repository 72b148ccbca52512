"""`loresift history [STEP]`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Mapping
from typing import Any

from loresift.change import Version
from loresift.reason import Refusal
from loresift.stores.history import Past
from loresift.units import iso
from loresift_tui.cli.diffs import diff_lines, print_diff
from loresift_tui.cli.opening import load
from loresift_tui.cli.options import count, examples
from loresift_tui.cli.output import note, on_terminal, print_json, print_text
from loresift_tui.cli.results import step_json
from loresift_tui.cli.table import Span, print_lines, print_table
from loresift_tui.i18n import _
from loresift_tui.wording import name_of
from loresift_tui.wording.amounts import age
from loresift_tui.wording.outcomes import say_step

_SHORT_ID = 8
_LABEL_WIDTH = 60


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
            for name, before, after in _changes(past):
                print_diff(name, before, after)
            print_text("")
    elif history:
        print_table((_("step"), _("when"), _("by"), _("what")), [_row(p, now) for p in history])
    elif on_terminal():
        note(_("Nothing has been changed here with loresift yet."))
    return 0


def _row(past: Past, now: int) -> list[Span]:
    step = past.step
    remarks = [_("undone")] * past.undone + [_("only partly saved")] * (not step.complete)
    what = say_step(step, _LABEL_WIDTH) + "".join(f" ({remark})" for remark in remarks)
    return [
        (step.id[-_SHORT_ID:], "cyan"),
        (age(step.time, now) if on_terminal() else iso(step.time), "dim"),
        (name_of(step.actor.via) if step.actor.kind == "person" else _("agent"), "dim"),
        (what, "dim" if past.undone else ""),
    ]


def _as_json(past: Past, with_diffs: bool) -> dict[str, Any]:
    step = step_json(past.step) | {
        "undone": past.undone,
        "stores": [store.name for store in past.stores],
    }
    if with_diffs:
        step["diff"] = "\n".join(line for change in _changes(past) for line in diff_lines(*change))
    return step


def _changes(past: Past) -> Iterator[tuple[str, str | None, str | None]]:
    """Each changed thing's name, with its text before and after."""
    for store, effect in past.effects():
        for delta in effect.deltas:
            yield f"{store.name}/{delta.id}", _entry_text(delta.before), _entry_text(delta.after)
        for record in effect.records:
            name = record.record.removeprefix("file:")
            yield name, _record_text(record.before), _record_text(record.after)


def _entry_text(version: Version | None) -> str | None:
    if version is None:
        return None
    entry = version.entry
    names = ("title", "kind", "status", "pinned", "superseded_by", "tags", "refs", *entry.extra)
    return f"{_record_text({name: entry.value(name) or None for name in names})}\n{entry.body}"


def _record_text(values: Mapping[str, Any]) -> str:
    return "".join(
        f"{name}: {', '.join(map(str, value)) if isinstance(value, tuple | list) else value}\n"
        for name, value in values.items()
        if value is not None
    )
