"""`loresift hook`. An agent waits for it at every prompt, so it imports as little as it can."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from loresift.agent.hook import Hook
from loresift.env import Env
from loresift.selection import HOST_CAPS
from loresift_tui.i18n import _


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        choices=HOST_CAPS,
        help=_("the host that calls it (default: the project's tightest connected one)"),
    )


def run(args: Namespace) -> int:
    with suppress(Exception):  # with no home, input or output, there is nobody to tell
        Hook(Env.of_user(), args.host).main(sys.stdin.buffer, sys.stdout.buffer)
    return 0
