"""`loresift import FILE`"""

from argparse import ArgumentParser, Namespace

from loresift.project.importing import plan_import
from loresift.storage import files
from loresift_tui.cli.forms import read_input
from loresift_tui.cli.opening import open_from
from loresift_tui.cli.options import examples
from loresift_tui.cli.progress import progress
from loresift_tui.cli.results import add_dry_run, carry_out
from loresift_tui.i18n import _


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=_("as export writes it; - reads the input"))
    add_dry_run(parser)
    examples(
        parser,
        "loresift import memories.jsonl",
        "loresift import memories.jsonl --source claude --dry-run",
    )


def run(args: Namespace) -> int:
    text = read_input(args.file, files.MAX_STORE_BYTES)
    project = open_from(args)
    with progress(_("Checking")):
        plan = plan_import(project, project.destination(), text)
    return carry_out(args, project, plan.changes, "import", plan.remarks)
