"""`loresift purge [ID]`"""

from argparse import ArgumentParser, Namespace

from loresift.storage.journal import KEEP_DAYS, KEEP_STEPS
from loresift_tui.cli.opening import load
from loresift_tui.cli.options import examples
from loresift_tui.cli.output import print_json, print_text
from loresift_tui.i18n import _, ngettext


def configure(parser: ArgumentParser) -> None:
    parser.description = _(
        "Erase the history and the caches. The memories stay as they are, but what was\n"
        "changed can no longer be undone. Otherwise a store's history is kept for\n"
        "{days} days, and up to {steps:,} steps."
    ).format(days=KEEP_DAYS, steps=KEEP_STEPS)
    parser.add_argument("id", nargs="?", metavar="ID", help=_("only this entry's history"))
    examples(parser, "loresift purge p4w7c2", "loresift purge --all-projects")


def run(args: Namespace) -> int:
    if args.id == "":  # an unset shell variable must not mean "everything"
        args.parser.error(_("the ID is empty"))
    steps = load(args).changes.purge(args.id)
    if args.json:
        print_json({"steps": steps})
    else:
        done = ngettext(
            "Purged {count:,} step, and the caches", "Purged {count:,} steps, and the caches", steps
        )
        print_text(done.format(count=steps))
    return 0
