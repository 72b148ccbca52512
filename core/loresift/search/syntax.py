"""What is typed in the search box, taken apart. Any text is a valid query."""

import re

from msgspec import Struct

from loresift.search.analysis import normalize

FILTER_NAMES = ("is", "tag", "status", "kind", "origin", "source", "ref", "path", "session", "age")
LONGEST_QUERY = 10_000

_QUOTE = '"“”「」＂'
_TOKEN = re.compile(
    rf"(?P<minus>[-－](?=[\w{_QUOTE}]))?(?:(?P<name>(?ai:{'|'.join(FILTER_NAMES)}))[:：](?![:/]/|:))?"
    rf"(?:[{_QUOTE}](?P<quoted>[^{_QUOTE}]+)[{_QUOTE}]"
    rf"|(?P<bare>(?(name)(?:[{_QUOTE}][^{_QUOTE}]*$|\S*)|\S[^\s“「]*)))"
)


class Token(Struct, frozen=True):
    """A word, a quoted phrase, or a filter's value."""

    text: str
    """In normal form."""
    typed: str
    start: int
    name: str = ""
    """The filter's."""
    quoted: bool = False
    negated: bool = False
    unfinished: bool = False
    """It ends the query, so more of it may be on its way."""


class Parsed(Struct, frozen=True):
    words: tuple[Token, ...]
    """What to look for, with the quoted phrases."""
    excluded: tuple[Token, ...]
    filters: tuple[Token, ...]


def tokens(query: str) -> list[Token]:
    found = []
    for match in _TOKEN.finditer(query):
        name, quoted = (match["name"] or "").lower(), match["quoted"] is not None
        text = match["quoted"] or (match["bare"].lstrip(_QUOTE) if name else match["bare"])
        unfinished = match.end() == len(query) and not quoted
        negated = bool(match["minus"])
        found.append(Token(normalize(text), text, match.start(), name, quoted, negated, unfinished))
    return found


def parse(query: str) -> Parsed:
    found = tokens(query)
    return Parsed(
        tuple(token for token in found if not token.name and not token.negated),
        tuple(token for token in found if not token.name and token.negated),
        tuple(token for token in found if token.name),
    )
