"""`loresift act VERB ID...`"""

from argparse import ArgumentParser, Namespace

from loresift.change import PIN, PROMOTE, RESTORE, RETIRE, UNPIN, Act
from loresift.reason import Refusal
from loresift_tui.cli.opening import open_from
from loresift_tui.cli.options import examples
from loresift_tui.cli.results import add_dry_run, carry_out
from loresift_tui.i18n import _


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "verb",
        metavar="VERB",
        help=_("pin, unpin, retire, restore, promote, or a format's own: extract, import"),
    )
    parser.add_argument("ids", nargs="+", metavar="ID", help=_("as list or search gives it"))
    add_dry_run(parser)
    examples(
        parser,
        "loresift act promote p4w7c2 --dry-run",
        "loresift act retire p4w7c2 k81xq0",
        "loresift act extract note-3fa91c --source claude",
    )


def run(args: Namespace) -> int:
    project = open_from(args)
    entries = [project.find(id) for id in dict.fromkeys(args.ids)]
    for entry in entries:
        verbs = project.store(entry.store).verbs(entry)
        if args.verb not in (PIN, UNPIN, RETIRE, RESTORE, PROMOTE, *verbs):
            raise Refusal("command.no-such-verb", verb=args.verb, id=entry.id, choices=verbs)
    return carry_out(args, project, [Act(entry.store, entry.id, args.verb) for entry in entries])
