"""`loresift forget ID...`"""

from argparse import ArgumentParser, Namespace

from loresift.change import Forget
from loresift_tui.cli.opening import open_from
from loresift_tui.cli.options import examples
from loresift_tui.cli.results import add_dry_run, carry_out
from loresift_tui.i18n import _


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help=_("as list or search gives it"))
    add_dry_run(parser)
    examples(
        parser,
        "loresift forget p4w7c2 k81xq0",
        "loresift list session:51be07 | cut -f1 | xargs loresift forget",
    )


def run(args: Namespace) -> int:
    project = open_from(args)
    entries = [project.find(id) for id in dict.fromkeys(args.ids)]
    return carry_out(args, project, [Forget(entry.store, entry.id, entry) for entry in entries])
