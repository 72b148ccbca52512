"""`loresift completion SHELL`"""

from argparse import ArgumentParser, Namespace

import shtab

from loresift_tui.cli import parsing
from loresift_tui.cli.commands import COMMANDS
from loresift_tui.cli.options import examples
from loresift_tui.cli.output import write
from loresift_tui.i18n import _

_PATHS = {"PATH": shtab.DIRECTORY, "FILE": shtab.FILE, "TARGET": shtab.FILE}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=shtab.SUPPORTED_SHELLS)
    examples(
        parser,
        "loresift completion bash > ~/.local/share/bash-completion/completions/loresift",
        "loresift completion zsh > ~/.zfunc/_loresift",
    )


def run(args: Namespace) -> int:
    parser = ArgumentParser(prog="loresift")
    parser.add_argument("--demo", action="store_true", help=_("open a throw-away sample project"))
    parser.add_argument("--version", action="store_true")
    parsing.add_project_options(parser)
    commands = parser.add_subparsers()
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=_(summary), conflict_handler="resolve")
        parsing.configure(command, name)
        for action in command._actions:  # argparse has no public way to list them
            if action.metavar in _PATHS:
                vars(action)["complete"] = _PATHS[str(action.metavar)]
    write(shtab.complete(parser, args.shell))
    return 0
