"""A query's words as a row of terms, before the index is asked about them."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec import Struct

from loresift.search import analysis
from loresift.search.chinese import QUESTION_WORDS
from loresift.search.english import FUNCTION_WORDS
from loresift.search.syntax import Token

_MOST_UNITS = 96


class Unit(Struct, frozen=True):
    """A word, a part of an identifier, or a pair of characters."""

    text: str
    run: str
    """The word, identifier or stretch of characters that it is from."""
    unspaced: bool
    in_identifier: bool
    exact: bool
    """It was quoted."""
    last: bool
    """It may be still being typed."""

    @property
    def term(self) -> str:
        return self.text if self.unspaced else analysis.stem(self.text)

    @property
    def is_filler(self) -> bool:
        """In capitals, such a word is more likely a name: `CAN`, `IT`."""
        is_name = self.run.isupper() and self.run not in ("A", "I", "AND", "OR", "NOT")
        return self.text in FUNCTION_WORDS and not is_name


def units(tokens: Sequence[Token]) -> list[Unit]:
    found = list(islice(_units(tokens, asking=True), _MOST_UNITS))
    return found or list(islice(_units(tokens, asking=False), _MOST_UNITS))


def _units(tokens: Sequence[Token], *, asking: bool) -> Iterator[Unit]:
    for token in tokens:
        text = QUESTION_WORDS.sub(" ", token.text) if asking and not token.quoted else token.text
        runs = list(analysis.runs(text))
        for number, run in enumerate(runs, 1):
            unspaced = analysis.is_unspaced(run)
            pieces = analysis.pairs(run) if unspaced else analysis.parts(run)
            at_end = token is tokens[-1] and number == len(runs) and text.endswith(run)
            compound = not unspaced and len(pieces) > 1
            for at, piece in enumerate(pieces, 1):
                last = at_end and at == len(pieces) and not token.quoted
                yield Unit(piece, run, unspaced, compound, token.quoted, last)
