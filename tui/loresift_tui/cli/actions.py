"""Commands that have several actions, such as `state update`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from loresift_tui.cli.argparse_words import HelpFormatter
from loresift_tui.cli.parsing import add_common_options


class Actions:
    """The command's `run` calls `args.act(args)`."""

    def __init__(self, parser: ArgumentParser, default: Callable[[Namespace], int]) -> None:
        self._choices = parser.add_subparsers(metavar="ACTION")
        parser.set_defaults(act=default, actions=self._choices.choices)

    def add(self, name: str, summary: str, act: Callable[[Namespace], int]) -> ArgumentParser:
        parser = self._choices.add_parser(
            name,
            help=summary,
            description=summary,
            formatter_class=HelpFormatter,
            allow_abbrev=False,
        )
        add_common_options(parser)
        parser.set_defaults(act=act)
        return parser
