"""`loresift search QUERY`"""

from argparse import ArgumentParser, Namespace

from loresift.project.exchange import as_json
from loresift_tui.cli.entries import print_entries
from loresift_tui.cli.opening import open_from
from loresift_tui.cli.options import add_query, count, examples
from loresift_tui.cli.output import print_json
from loresift_tui.cli.queries import find, note_what_is_missing
from loresift_tui.i18n import _


def configure(parser: ArgumentParser) -> None:
    add_query(parser)
    parser.add_argument(
        "--limit", type=count, default=10, metavar="N", help=_("at most this many (default: 10)")
    )
    examples(
        parser,
        "loresift search how do refunds work",
        "loresift search '\"seed script\"' -staging is:injected",
        "loresift search webhook --all-projects --limit 3 --json",
        "loresift search -- --no-verify",
    )


def run(args: Namespace) -> int:
    if not args.query:
        args.parser.error(_("say what to search for"))
    project = open_from(args)
    matches = find(project, args.query, args.limit, guess=True)
    if args.json:
        scored = zip(as_json(project, matches.entries), matches.scores, strict=True)
        print_json([entry | {"score": score} for entry, score in scored])
    else:
        print_entries(project, matches.entries, matches.scores)
        note_what_is_missing(project, matches)
    return 0
