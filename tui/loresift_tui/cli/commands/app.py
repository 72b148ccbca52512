"""`loresift [PATH]`: the app."""

import os
import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
lazy import atexit
lazy from difflib import get_close_matches
lazy from pathlib import Path
lazy from tempfile import TemporaryDirectory

from loresift import __version__
from loresift.env import Env
from loresift.reason import Refusal
from loresift_tui.cli.commands import COMMANDS
from loresift_tui.cli.opening import unloaded
from loresift_tui.cli.options import examples
from loresift_tui.cli.parsing import add_project_options
from loresift_tui.i18n import _
lazy from loresift_tui import demo
lazy from loresift_tui.launch import run_app
lazy from loresift_tui.terminal.signals import exit_on_ending


def configure(parser: ArgumentParser) -> None:
    parser.usage = "loresift [PATH | --demo] [OPTION]...\n       loresift COMMAND [ARGUMENT]..."
    promise = _(
        "See what your coding agent remembers, see what it will really be told,\n"
        "and clear out the noise. With no command, this opens the app."
    )
    listed = [f"{name:<12}{_(summary)}" for name, summary in COMMANDS.items()]
    parser.description = f"{promise}\n\n" + "\n  ".join([_("commands:"), *listed])
    parser.add_argument("folder", nargs="?", help=SUPPRESS)
    parser.add_argument("--demo", action="store_true", help=_("open a throw-away sample project"))
    parser.add_argument(
        "--version",
        action="version",
        version=f"loresift {__version__}",
        help=_("print the version"),
    )
    add_project_options(parser)
    examples(
        parser,
        "loresift --demo",
        "loresift ~/src/shop",
        "loresift search migrations",
        "loresift review --check",
        "loresift add --help",
    )


def run(args: Namespace) -> int:
    if args.folder is not None:
        if args.demo:
            args.parser.error(_("--demo takes no PATH"))
        _check_not_a_misspelt_command(args)
        args.path = args.folder
    if not (sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("TERM") == "dumb":
        unloaded(args)  # a wrong path is the more useful thing to hear of
        raise Refusal("command.no-terminal")
    with exit_on_ending():
        status = _open_demo(args) if args.demo else _open(args)
    # Taking the interpreter apart is slow, and aborts if a thread is still in native code.
    atexit.register(os._exit, status)
    return status


def _open(args: Namespace, env: Env | None = None) -> int:
    return run_app(unloaded(args, "app", env))


def _open_demo(args: Namespace) -> int:
    with TemporaryDirectory(prefix="loresift-demo-", ignore_cleanup_errors=True) as folder:
        args.path, env = demo.build(Path(folder))
        return _open(args, env)


def _check_not_a_misspelt_command(args: Namespace) -> None:
    if os.path.lexists(args.folder) or not args.folder.isalpha():
        return
    message = _("“{word}” is neither a command nor a folder.").format(word=args.folder)
    for name in get_close_matches(args.folder, COMMANDS, 1):
        message += " " + _("Did you mean {command}?").format(command=name)
    args.parser.error(message)
