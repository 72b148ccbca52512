"""`loresift list [QUERY]`"""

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
    parser.add_argument("--limit", type=count, metavar="N", help=_("at most this many"))
    examples(
        parser,
        "loresift list",
        "loresift list origin:auto 'age:>30d' -is:injected",
        "loresift list tag:db --json",
        "loresift list --all-projects",
    )


def run(args: Namespace) -> int:
    project = open_from(args)
    matches = find(project, args.query, args.limit)
    if args.json:
        print_json(as_json(project, matches.entries))
    else:
        print_entries(project, matches.entries)
        note_what_is_missing(project, matches)
    return 0
