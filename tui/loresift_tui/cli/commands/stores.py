"""`loresift stores`"""

from argparse import ArgumentParser, Namespace
from typing import Any

from loresift.project import Project
from loresift.reason import Reason
from loresift.report import Cell, Moment, Report
from loresift.stores.store import Store
from loresift.units import iso
from loresift_tui.cli.diffs import print_diff
from loresift_tui.cli.opening import load
from loresift_tui.cli.options import examples
from loresift_tui.cli.output import note, print_json, print_text
from loresift_tui.cli.table import Span, print_lines, print_table
from loresift_tui.i18n import _
from loresift_tui.labels import store_label
from loresift_tui.wording import say
from loresift_tui.wording.amounts import age, share
from loresift_tui.wording.cells import say_cell


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--reports",
        action="store_true",
        help=_("what each format also records: snapshots, counts, a timeline"),
    )
    parser.add_argument(
        "--diff", action="store_true", help=_("the reports, and how snapshots differ from today")
    )
    examples(parser, "loresift stores --all-projects", "loresift stores --source atoms --reports")


def run(args: Namespace) -> int:
    project = load(args)
    reporting = args.reports or args.diff
    if args.json:
        print_json([_as_json(store, reporting) for store in project.stores])
    elif not project.stores:
        note(_("No memories yet. Try: loresift add TEXT"))
    elif reporting:
        for store in project.stores:
            _print_reports(project, store, args.diff)
    else:
        headings = (_("store"), _("source"), _("entries"), _("sent"), _("context"), _("changed"))
        rows = [_row(project, store) for store in project.stores]
        print_table((*headings, _("path")), rows, cut=None)
    return 0


def _last_change(store: Store) -> int:
    return max((entry.updated for entry in store.entries.values()), default=0)


def _reports(store: Store) -> list[Report]:
    return list(store.source.reports(store.snapshot, store.ask()))


def _row(project: Project, store: Store) -> list[Span]:
    names: list[Span] = [(store_label(project, store), "cyan"), store.source.format]
    if unreadable := store.snapshot.unreadable:
        return [*names, (_("unreadable"), "red"), "", "", "", say(unreadable)]
    selection, changed = store.selection(), _last_change(store)
    return [
        *names,
        str(len(store.entries)),
        str(len(selection.ids)),
        share(selection.used, selection.budget, selection.unit),
        age(changed, project.env.clock()) if changed else "",
        (store.source.project if project.scope == "all" else str(store.source.path), "dim"),
    ]


def _print_reports(project: Project, store: Store, with_diffs: bool) -> None:
    label, reports = store_label(project, store), _reports(store)
    if not reports:
        note(_("{store} has no reports.").format(store=label))
    for report in reports:
        print_lines([[(f"{label} · {say(report.title)}", "bold underline")]])
        texts = [list(map(say_cell, row.cells)) for row in report.rows]
        widths = [max(map(len, column)) for column in zip(*texts, strict=True)] or [0]
        print_table(list(map(say, report.columns)), texts, cut=widths.index(max(widths)))
        for row, cells in zip(report.rows, texts, strict=True):
            if with_diffs and row.versus is not None:
                print_diff(cells[0], row.text, row.versus)
        print_text("".join(f"{say(reason)}\n" for reason in report.notes))


def _cell_json(cell: Cell) -> str | float | None:
    if isinstance(cell, Moment):
        return iso(cell.time)
    return say_cell(cell) if isinstance(cell, Reason | str) else cell


def _as_json(store: Store, reporting: bool) -> dict[str, Any]:
    unreadable, changed = store.snapshot.unreadable, _last_change(store)
    described: dict[str, Any] = {
        "store": store.name,
        "key": store.key,
        "source": store.source.format,
        "project": store.source.project,
        "path": str(store.source.path),
        "entries": None if unreadable else len(store.entries),
        "injected": len(store.selection().ids),
        "updated": iso(changed) if changed else None,
        "unreadable": unreadable and say(unreadable),
    }
    if reporting:
        described["reports"] = [
            {
                "report": report.title.code,
                "title": say(report.title),
                "columns": [say(column) for column in report.columns],
                "rows": [
                    {"cells": list(map(_cell_json, row.cells)), "ids": row.ids}
                    for row in report.rows
                ],
                "notes": [say(reason) for reason in report.notes],
            }
            for report in _reports(store)
        ]
    return described
