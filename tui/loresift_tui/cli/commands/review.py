"""`loresift review`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any

from loresift.change import Outcome
from loresift.project import Project
from loresift.review import Finding, mask, masked
from loresift_tui.cli.opening import open_from
from loresift_tui.cli.options import examples
from loresift_tui.cli.output import note, on_terminal, print_json, print_text
from loresift_tui.cli.progress import progress
from loresift_tui.cli.results import add_dry_run, carry_out, report_trouble
from loresift_tui.cli.table import Span, print_lines, print_table
from loresift_tui.i18n import _, ngettext
from loresift_tui.labels import store_label
from loresift_tui.safe_text import shown_label, shown_line
from loresift_tui.wording import name_of, say
from loresift_tui.wording.outcomes import quoted

_LABEL = "review"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--check", action="store_true", help=_("exit with 1 if there are sure findings")
    )
    action = parser.add_mutually_exclusive_group()
    action.add_argument(
        "--apply", action="store_true", help=_("accept the sure findings, undoably; never redacts")
    )
    action.add_argument(
        "--keep", nargs="+", metavar="ID", help=_("stop flagging these until their text changes")
    )
    add_dry_run(parser)
    examples(
        parser,
        "loresift review",
        "loresift review --check",
        "loresift review --apply --dry-run",
        "loresift review --keep p4w7c2",
    )


def run(args: Namespace) -> int:
    project = open_from(args)
    findings = _findings(project)
    if args.keep:
        entries = [project.find(id) for id in args.keep]
        return carry_out(args, project, project.review.keep(entries), "keep")
    status = 0
    if args.apply:
        status = _apply(args, project, findings)
        findings = _findings(project) if args.check else ()
    elif args.json:
        print_json([_as_json(project, finding) for finding in findings])
    else:
        _print_findings(project, findings)
        note(_summary(project, findings))
    # A store that can't be read has not been checked.
    unchecked = any(store.snapshot.unreadable for store in project.stores)
    return 1 if args.check and (unchecked or any(f.sure for f in findings)) else status


def _findings(project: Project) -> Sequence[Finding]:
    with progress(_("Reviewing")) as count:
        return project.review.findings(count)


def _apply(args: Namespace, project: Project, findings: Sequence[Finding]) -> int:
    bulk = project.review.bulk([finding for finding in findings if finding.sure])
    changes = project.review.accept(bulk.taken, bulk=True)
    if args.json:
        outcome = Outcome() if args.dry_run else project.apply(changes, _LABEL)
        refused = {getattr(r.change, "id", None) for r in outcome.results if r.refusal}
        done = {f.entry.key for f in bulk.taken if outcome.step and f.entry.id not in refused}
        print_json([_as_json(project, f) | {"applied": f.entry.key in done} for f in findings])
        status = report_trouble(outcome)
    else:
        _print_findings(project, bulk.taken)
        status = carry_out(args, project, changes, _LABEL)
    for finding, reason in bulk.held:
        left = _("Left for you: {id} {title} ({reason})")
        note(
            left.format(
                id=finding.entry.id, title=quoted(shown_label(finding.entry)), reason=say(reason)
            )
        )
    return status


def _print_findings(project: Project, findings: Sequence[Finding]) -> None:
    if not on_terminal():
        print_table((), [_plain_row(project, finding) for finding in findings])
        return
    several = len(project.stores) > 1
    for finding in findings:
        entry = finding.entry
        store = f"  {store_label(project, project.store(entry.store))}" if several else ""
        reason = name_of(finding.reason) + ("" if finding.sure else "?")
        heading: list[Span] = [(reason, "bold red" if finding.sure else "yellow"), "  "]
        heading += [
            quoted(shown_label(entry), 50),
            "  ",
            (shown_line(entry.id), "cyan"),
            (store, "dim"),
        ]
        advice = f" → {name_of(finding.suggestion)}"
        print_lines([heading, ["  ", (shown_line(say(finding.evidence)), "dim"), advice]])
    if findings:
        print_text("")


def _plain_row(project: Project, finding: Finding) -> list[str]:
    entry = finding.entry
    return [
        entry.id,
        store_label(project, project.store(entry.store)),
        finding.reason,
        "sure" if finding.sure else "likely",
        finding.suggestion,
        shown_label(entry),
        shown_line(say(finding.evidence)),
    ]


def _summary(project: Project, findings: Sequence[Finding]) -> str:
    if not findings:
        return _("Nothing to review.")
    count, sure = len(findings), [finding for finding in findings if finding.sure]
    found = ngettext("{count:,} finding, {sure:,} sure", "{count:,} findings, {sure:,} sure", count)
    parts = [found.format(count=count, sure=len(sure))]
    if taken := len(project.review.bulk(sure).taken):
        parts.append(_("loresift review --apply accepts {count:,}").format(count=taken))
    return " · ".join(parts)


def _as_json(project: Project, finding: Finding) -> dict[str, Any]:
    store = project.store(finding.entry.store)
    return {
        "id": finding.entry.id,
        "store": store.name,
        "source": store.source.format,
        "project": store.source.project,
        "title": masked(finding.entry).label,
        "reason": finding.reason,
        "sure": finding.sure,
        "evidence": mask(say(finding.evidence)),
        "of": finding.of and finding.of.id,
        "suggestion": finding.suggestion,
        "score": finding.score,
    }
