"""Arguments that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError

from loresift_tui.i18n import _


def examples(parser: ArgumentParser, *lines: str) -> None:
    """End the command's help with these command lines."""
    parser.epilog = "\n  ".join([_("examples:"), *lines])


def add_query(parser: ArgumentParser) -> None:
    parser.add_argument(
        "query",
        nargs="*",
        default=[],
        metavar="QUERY",
        help=_('words, "a phrase", -not, and filters such as tag:db, is:pinned or age:>30d'),
    )


def count(word: str) -> int:
    """A whole number, from 0 up."""
    if not (word.isdecimal() and len(word) < 16):
        raise ArgumentTypeError(_("“{value}” is not a whole number from 0 up").format(value=word))
    return int(word)


def text(word: str) -> str:
    """Text to be stored. Bytes that the locale can't read would be stored as garbage."""
    try:
        word.encode()
    except UnicodeEncodeError:
        raise ArgumentTypeError(_("the text is not UTF-8")) from None
    return word


def assignment(word: str) -> tuple[str, str]:
    name, equals, value = text(word).partition("=")
    if not equals:
        raise ArgumentTypeError(_("“{value}” is not NAME=VALUE").format(value=word))
    return name.strip(), value
