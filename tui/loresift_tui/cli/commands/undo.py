"""`loresift undo [STEP]`"""

from argparse import ArgumentParser, Namespace

from loresift_tui.cli.opening import open_from
from loresift_tui.cli.options import examples
from loresift_tui.cli.results import report
from loresift_tui.i18n import _


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "step",
        nargs="?",
        metavar="STEP",
        help=_("a step of the history, an agent's too (default: the latest by a person)"),
    )
    examples(parser, "loresift undo", "loresift undo 5c1e90a7")


def run(args: Namespace) -> int:
    project = open_from(args)
    return report(args, project, project.changes.undo(args.step))
