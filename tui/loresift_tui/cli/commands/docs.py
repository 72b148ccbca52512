"""`loresift docs`: list, search, read and check the project's documents, and propose one."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence

from loresift.project import Project, open_project
from loresift.project.briefing import as_proposal, document_json
from loresift.reason import Refusal
from loresift_tui.cli.actions import Actions
from loresift_tui.cli.forms import body_from
from loresift_tui.cli.opening import load
from loresift_tui.cli.options import add_query, count, examples, text
from loresift_tui.cli.output import note, on_terminal, print_json, print_text, stored
from loresift_tui.cli.progress import progress
from loresift_tui.cli.queries import find
from loresift_tui.cli.results import add_dry_run, carry_out, report_trouble
from loresift_tui.cli.table import Span, print_table
from loresift_tui.i18n import _
from loresift_tui.safe_text import one_line, shown
from loresift_tui.wording import name_of, say_problem
lazy from loresift_tui.cli.commands.doctor import diagnosis_json, print_diagnosis


def configure(parser: ArgumentParser) -> None:
    actions = Actions(parser, _list)
    actions.add("list", _("every document (the default)"), _list)
    search = actions.add("search", _("find documents, best match first"), _search)
    add_query(search)
    search.add_argument(
        "--limit", type=count, default=10, metavar="N", help=_("at most this many (default: 10)")
    )
    read = actions.add("read", _("print a document, or one section of it"), _read)
    read.add_argument("document", metavar="FILE", help=_("its path from the project's root"))
    read.add_argument("--section", metavar="HEADING", help=_("a heading, or a part of one"))
    read.add_argument("--headings", action="store_true", help=_("list the headings instead"))
    check = actions.add("check", _("check the documents and the import rules"), _check)
    propose = actions.add("propose", _("write a new proposal, undoably"), _propose)
    _add_proposal_options(propose)
    shown_for = {
        search: "loresift docs search refund ledger status:accepted path:docs/adr",
        read: "loresift docs read docs/payments.md --section Refunds",
        check: "loresift docs check --json",
        propose: "loresift docs propose --from p4w7c2",
    }
    for action, example in shown_for.items():
        examples(action, example)
    piped = 'cat notes.md | loresift docs propose - --title "Move refunds to the ledger"'
    examples(parser, *shown_for.values(), piped)


def run(args: Namespace) -> int:
    return int(args.act(args))


def _add_proposal_options(parser: ArgumentParser) -> None:
    body = parser.add_mutually_exclusive_group(required=True)
    body.add_argument(
        "text", nargs="?", type=text, metavar="TEXT", help=_("the body; - reads it from input")
    )
    body.add_argument("--from", dest="id", metavar="ID", help=_("the memory to promote"))
    parser.add_argument("--title", type=text, metavar="T", help=_("the title"))
    parser.add_argument("--to", metavar="FILE", help=_("its path (default: by date and title)"))
    add_dry_run(parser)


def _list(args: Namespace) -> int:
    return _print_matches(args, (), None)


def _search(args: Namespace) -> int:
    if not args.query:
        args.parser.error(_("say what to search for"))
    return _print_matches(args, args.query, args.limit)


def _print_matches(args: Namespace, words: Sequence[str], limit: int | None) -> int:
    project = load(args)
    with progress(_("Reading")):
        stores = project.documents()
    if not stores:
        raise Refusal("docs.no-checkout" if project.workspaces.all() else "workspace.none")
    for problem in (problem for store in stores for problem in store.snapshot.problems):
        note(f"loresift: {shown(say_problem(problem))}")
    matches = find(project, ["is:doc", *words], limit, guess=True)
    if args.json:
        print_json(
            [
                document_json(document)
                | {"project": project.store(document.store).source.project, "score": score}
                for document, score in zip(matches.entries, matches.scores, strict=True)
            ]
        )
        return 0
    rows: Iterable[list[Span]] = (
        [(d.id, "cyan"), (name_of(d.status), "dim"), (name_of(d.kind), "dim"), stored(d.title)]
        for d in matches.entries
    )
    print_table((_("path"), name_of("status"), name_of("kind"), _("title")), rows)
    if on_terminal() and not matches.total:
        note(_("Nothing matches") if words else _("This project has no documents."))
    elif on_terminal() and (more := matches.total - len(matches.entries)):
        note(_("{count:,} more with a higher --limit").format(count=more))
    return 0


def _read(args: Namespace) -> int:
    passage = load(args).workspace().read(args.document, args.section)
    if args.json:
        headings = [{"level": h.level, "title": h.title} for h in passage.headings]
        print_json(document_json(passage.document) | {"headings": headings, "text": passage.text})
    elif args.headings:
        for heading in passage.headings:
            print_text("#" * heading.level + " " + one_line(stored(heading.title)))
    else:
        print_text(stored(passage.text).strip("\n"))
    return 0


def _check(args: Namespace) -> int:
    """1 if there is more than a note."""
    project = load(args)
    with progress(_("Checking")):
        found = project.workspace().check()
    if args.json:
        print_json([diagnosis_json(project, diagnosis) for diagnosis in found])
    elif not found:
        print_text(_("Nothing is wrong."))
    else:
        for diagnosis in found:
            print_diagnosis(diagnosis)
    return int(any(diagnosis.severity != "note" for diagnosis in found))


def _propose(args: Namespace) -> int:
    if args.id is None and args.title is None:
        args.parser.error(_("a proposal needs a --title"))
    project, near = load(args), None
    if args.id is None:
        title, body = args.title, body_from(args.text)
    else:
        entry = project.find(args.id)
        title, body = as_proposal(entry)
        near, project = project.store(entry.store), _whole(project)
    proposal = project.workspace(near).propose(args.title or title, body, args.to)
    if args.dry_run:
        return carry_out(args, project, [proposal.change])
    outcome = project.workspaces.save(proposal.change, "propose")
    if outcome.step and args.json:
        print_json({"path": proposal.path})
    elif outcome.step:
        print_text(proposal.path)
    return report_trouble(outcome)


def _whole(project: Project) -> Project:
    """`--source` and `--store` tell which memory is meant, not where the documents are."""
    if not project.is_narrowed:
        return project
    everywhere = project.scope == "all"
    return open_project(project.start, all_projects=everywhere, actor=project.actor)
