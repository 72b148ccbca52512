"""`loresift doctor`: what is wrong with the stores, and the fixes that are safe."""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from loresift.change import Change
from loresift.doctor import next_fixes
from loresift.project import Project
from loresift.report import Diagnosis
from loresift_tui.cli.diffs import print_diff
from loresift_tui.cli.opening import load
from loresift_tui.cli.options import examples
from loresift_tui.cli.output import print_json, print_text
from loresift_tui.cli.results import report_trouble
from loresift_tui.cli.table import print_lines
from loresift_tui.i18n import _, aside, caption, ngettext
from loresift_tui.safe_text import shown, shown_line
from loresift_tui.wording import name_of, say
from loresift_tui.wording.cells import say_cell
lazy from loresift_tui.facts import all_facts

_STYLES = {"error": "bold red", "warning": "yellow", "note": "dim"}
_MOST_ROUNDS = 10


def configure(parser: ArgumentParser) -> None:
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--fix", action="store_true", help=_("make the safe fixes, undoably"))
    action.add_argument(
        "--dry-run", action="store_true", help=_("show what --fix would change, and write nothing")
    )
    action.add_argument(
        "--diagnostics", action="store_true", help=_("print paths, counts and sizes instead")
    )
    examples(parser, "loresift doctor", "loresift doctor --dry-run", "loresift doctor --fix")


def run(args: Namespace) -> int:
    """1 if an error remains, or a fix failed."""
    project = load(args)
    if args.diagnostics:
        _print_facts(project, args.json)
        return 0
    failed = args.fix and not _fix(project, quietly=args.json)
    found = project.examine()
    if args.json:
        print_json([diagnosis_json(project, diagnosis) for diagnosis in found])
    else:
        for diagnosis in found:
            print_diagnosis(diagnosis)
            if args.dry_run:
                _print_diffs(project, diagnosis.fix)
        print_text(_summary(project, found))
    return int(failed or any(diagnosis.severity == "error" for diagnosis in found))


def _fix(project: Project, *, quietly: bool) -> bool:
    """Says whether every fix could be made. One can make way for the next."""
    steps, refused = 0, False
    while steps < _MOST_ROUNDS and not refused:
        changes = next_fixes(project.examine())
        if not quietly:
            _print_diffs(project, changes)
        outcome = project.apply(changes, "fix")
        refused = bool(report_trouble(outcome))
        if outcome.step is None:
            break
        steps += 1
        project.refresh()
    if steps and not quietly:
        done = ngettext(
            "Fixed. To take it back: loresift undo",
            "Fixed in {count} steps. To take one back: loresift undo",
            steps,
        )
        print_text(done.format(count=steps))
    return not refused


def _print_facts(project: Project, as_json: bool) -> None:
    tables = [
        (say_cell(report.title), [list(map(say_cell, row.cells)) for row in report.rows])
        for report in all_facts(project)
    ]
    if as_json:
        print_json([{"title": title, "rows": rows} for title, rows in tables])
        return
    for title, rows in tables:
        print_lines([[(title, "bold underline")]])
        print_lines([("  " + caption(name), "dim"), value] for name, value in rows)


def print_diagnosis(diagnosis: Diagnosis) -> None:
    severity = name_of(diagnosis.severity), _STYLES[diagnosis.severity]
    fixable = " " + aside(_("fixable")) if diagnosis.fix else ""
    print_lines(
        [
            [severity, "  ", shown_line(diagnosis.path), (fixable, "green")],
            ["  ", shown(say(diagnosis.reason))],
        ]
    )


def _print_diffs(project: Project, changes: Sequence[Change]) -> None:
    for diff in project.changes.diffs(changes):
        print_diff(diff.path, diff.before, diff.after)


def _summary(project: Project, found: Sequence[Diagnosis]) -> str:
    if not found:
        return _("Nothing is wrong.") if project.stores else _("There is no store here yet.")
    parts = [
        ngettext("{count:,} finding", "{count:,} findings", len(found)).format(count=len(found))
    ]
    if fixable := sum(bool(diagnosis.fix) for diagnosis in found):
        parts.append(_("loresift doctor --fix takes care of {count:,}").format(count=fixable))
    return " · ".join(parts)


def diagnosis_json(project: Project, diagnosis: Diagnosis) -> dict[str, Any]:
    store, reason = project.store(diagnosis.store), diagnosis.reason
    return {
        "check": reason.code,
        "severity": diagnosis.severity,
        "path": diagnosis.path,
        "message": shown(say(reason)),
        "fixable": bool(diagnosis.fix),
        "line": reason.params.get("line"),
        "ids": diagnosis.ids,
        "store": store.name,
        "source": store.source.format,
    }
