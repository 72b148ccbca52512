"""`loresift redo`"""

from argparse import ArgumentParser, Namespace

from loresift_tui.cli.opening import open_from
from loresift_tui.cli.options import examples
from loresift_tui.cli.results import report


def configure(parser: ArgumentParser) -> None:
    examples(parser, "loresift redo")


def run(args: Namespace) -> int:
    project = open_from(args)
    return report(args, project, project.changes.redo())
