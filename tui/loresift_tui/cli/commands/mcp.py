"""`loresift mcp`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from loresift.selection import HOST_CAPS
from loresift_tui.cli.options import examples
from loresift_tui.i18n import _, set_language
lazy from loresift.agent.desk import Desk
lazy from loresift.agent.server import run_server
lazy from loresift.env import Env
lazy from loresift_tui.wording import say


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--host", choices=HOST_CAPS, help=_("serve only the projects connected to this host")
    )
    examples(parser, "loresift mcp", "loresift mcp -C ~/shop --source atoms")


def run(args: Namespace) -> int:
    start = Path(args.path).absolute()
    desk = Desk(Env.of_user(), start, say, host=args.host, format=args.source, store=args.store)
    desk.tools()  # a wrong folder or source is refused now, where the user sees it
    set_language("en")  # from here on, a model reads the messages
    run_server(desk)
    return 0
