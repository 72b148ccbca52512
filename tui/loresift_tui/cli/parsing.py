"""From the words typed to a command and its arguments."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Sequence
from typing import NoReturn

from loresift.sources import FORMAT_NAMES
from loresift_tui.cli.argparse_words import HelpFormatter
from loresift_tui.cli.commands import COMMANDS, load
from loresift_tui.i18n import _
lazy from loresift_tui.safe_text import one_line

_TAKE_A_VALUE = ("-C", "--source", "--store")
_WITHOUT_PROJECT = (None, "completion")


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        hint = _("See: {command} --help").format(command=self.prog)
        print(f"{self.prog}: {one_line(message)}\n{hint}", file=sys.stderr)
        sys.exit(2)


def split(words: Sequence[str], names: Collection[str] = COMMANDS) -> tuple[str | None, list[str]]:
    """The command's name, if there is one, and the other words. Options may come before it."""
    position = 0
    while position < len(words) and words[position].startswith("-"):
        position += 2 if words[position] in _TAKE_A_VALUE else 1
    if position < len(words) and words[position] in names and "--" not in words[:position]:
        return words[position], [*words[:position], *words[position + 1 :]]
    return None, list(words)


def parse(name: str | None, words: Sequence[str]) -> Namespace:
    """`args.parser.error(message)` reports the wrong usage that only a command can tell."""
    parser = Parser(
        prog=f"loresift {name}" if name else "loresift",
        formatter_class=HelpFormatter,
        allow_abbrev=False,
        conflict_handler="resolve",
    )
    configure(parser, name)
    if actions := parser.get_default("actions"):
        action, words = split(words, actions)
        parser = actions.get(action, parser)
    parser.set_defaults(parser=parser)
    if parser.get_default("query") != []:
        return parser.parse_args(words)
    # In a query, `-word` excludes a word; argparse would take it for an option.
    end = words.index("--") if "--" in words else len(words)
    excluded = [word for word in words[:end] if _is_exclusion(word)]
    args, rest = parser.parse_known_args([word for word in words[:end] if word not in excluded])
    if unknown := [word for word in rest if word.startswith("--")]:
        message = _("unknown option {option}; to search for it, put -- before it")
        parser.error(message.format(option=unknown[0]))
    args.query = [*args.query, *rest, *excluded, *words[end + 1 :]]
    return args


def configure(parser: ArgumentParser, name: str | None) -> None:
    if name:
        parser.description = _(COMMANDS[name])
    if name not in _WITHOUT_PROJECT:
        add_common_options(parser)
    load(name).configure(parser)


def add_common_options(parser: ArgumentParser) -> None:
    add_project_options(parser)
    parser.add_argument("--json", action="store_true", help=_("print JSON"))


def add_project_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(_("which stores"))
    group.add_argument(
        "-C",
        dest="path",
        default=".",
        metavar="PATH",
        help=_("a project or a store's folder (default: here)"),
    )
    group.add_argument("--source", choices=FORMAT_NAMES, help=_("only this format"))
    group.add_argument("--store", metavar="NAME", help=_("only this store"))
    group.add_argument(
        "--all-projects", action="store_true", help=_("every project that an agent knows of")
    )


def _is_exclusion(word: str) -> bool:
    is_option = word in ("-", "-h", "-C") or word.startswith(("--", "-C/", "-C."))
    return word.startswith("-") and not is_option
