"""Text as words and terms, the same for entries, queries and highlights."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from operator import add

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

from loresift.search.english import BASE_FORMS, FUNCTION_WORDS
from loresift.units import well_formed

# Thai, kana, Han and Hangul, whose words no space sets apart.
UNSPACED = re.compile(
    "([\u0e01-\u0e4e\u3005-\u3007\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3"
    "\U00020000-\U000323af]+)"
)
_LETTERS = (
    r"[^\W_]+(?:[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0dff]+[^\W_]*)*"
)
WORD = re.compile(rf"{_LETTERS}(?:['’][^\W_]+)*(?:(?:\+\+|#)(?![^\W\d]))?")
_COMPOUND = re.compile(rf"{WORD.pattern}(?:(?:[-./\\]|_+|::){WORD.pattern})*")
_HUMP = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z]{2})|(?<=[A-Za-z]{3})(?=[0-9]+$)"
    r"|(?<=[0-9]{2})(?=[A-Za-z]+$)"
)
_APOSTROPHE = re.compile(r"['’](?:s$)?")
_ACCENT = re.compile("[\u0300-\u036f]")
_LONGEST_WORD = 64
_REMEMBERED = 1 << 16

_STEMMER = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("english")).build()
_TO_ASCII = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.ascii_fold()).build()
_analyzers = threading.Lock()  # an analyzer serves one thread at a time


def terms(text: str) -> list[str]:
    """What a text is about, in order: stems without function words, and character pairs."""
    found: list[str] = []
    for run in runs(text):
        if is_unspaced(run):
            found += pairs(run)
        else:
            found += (stem(part) for part in parts(run) if part not in FUNCTION_WORDS)
    return found


def words(text: str) -> list[str]:
    """The folded words as they stand, with each character of an unspaced script as one."""
    found: list[str] = []
    for run in runs(text):
        found += run if is_unspaced(run) else map(fold, WORD.findall(run))
    return found


def normalize(text: str) -> str:
    """Valid Unicode, with full-width and decomposed forms as the usual ones."""
    return text if text.isascii() else unicodedata.normalize("NFKC", well_formed(text))


def caseless(value: str) -> str:
    """For comparing a whole value, such as a tag or an id."""
    return normalize(value).casefold()


def runs(text: str) -> Iterator[str]:
    """Each word, identifier or path, and each stretch of an unspaced script."""
    for position, piece in enumerate(UNSPACED.split(normalize(text))):
        yield from [piece] if position % 2 else _COMPOUND.findall(piece)


def is_unspaced(run: str) -> bool:
    return UNSPACED.match(run) is not None


def pairs(run: str) -> list[str]:
    """Each two neighbouring characters, or the only one."""
    return list(map(add, run, run[1:], strict=False)) or [run]


def humps(word: str) -> list[str]:
    """`getUserId` as `get`, `User` and `Id`."""
    return _HUMP.split(word)


def parts(run: str) -> list[str]:
    """The folded parts of an identifier or path."""
    return [fold(hump) for word in WORD.findall(run) for hump in humps(word)]


def wholes(run: str) -> list[str]:
    """An identifier without its separators, so that `user_id` and `userId` are one word."""
    names = [run, *re.split(r"[./\\:]+", run), *WORD.findall(run)]
    split = dict.fromkeys(tuple(parts(name)) for name in names)
    return ["".join(pieces)[:_LONGEST_WORD] for pieces in split if len(pieces) > 1]


def fold(word: str) -> str:
    """Without case, accents and apostrophes."""
    word = word[:_LONGEST_WORD].casefold()
    if not word.isalnum():
        word = _APOSTROPHE.sub("", word)
    if word.isascii():
        return word
    bare = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word)))
    with _analyzers:
        return "".join(_TO_ASCII.analyze(bare)).lower()


@lru_cache(_REMEMBERED)
def stem(word: str) -> str:
    """Of a folded word."""
    with _analyzers:
        return "".join(_STEMMER.analyze(BASE_FORMS.get(word, word)))
