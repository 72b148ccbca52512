"""Text as tokens, and what each token means whatever its wording or language."""

import re
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from loresift.search.analysis import UNSPACED, fold, normalize, parts, stem
from loresift.search.english import FUNCTION_WORDS

FILLER, NEGATION, CHANGE, DAY = "filler", "negation", "change", "day"

_TOKEN = re.compile(
    r"[A-Za-z0-9_À-ɏͰ-ԯ]++(?:(?:[./:'’@]|://|::|-(?=\d))[A-Za-z0-9_]+)*(?:\(\))?"
    r"|[二三四五六七八九]?十[一二三四五六七八九]?|[一两二三四五六七八九]百|[^ \t\r]"
)
_SHAPES = re.compile(
    r"(?P<number>\d{1,3})|(?P<long_number>\d+)|(?P<clock>\d\d?:\d\d(?::\d\d)?)"
    r"|(?P<date>\d{4}[-/]\d\d?[-/]\d\d?.*)|(?P<ratio>\d+/\d+)|(?P<version>v?\d+(?:\.\d+)+)"
    r"|(?P<address>.*(?:://|@).*)|(?P<position>.*:\d+)|(?P<ticket>[A-Z]+-\d+)"
    r"|(?P<hash>(?=.*\d)(?=.*[a-f])[\da-f]{7,})|(?P<amount>\d[\d.]*[A-Za-z]+)|(?P<call>.*\(\))"
    r"|(?P<path>.*/.*)|(?P<dotted>.*\w[.:]+\w\w.*)|(?P<constant>[A-Z\d]+_[A-Z\d_]+)"
    r"|(?P<snake>.*_.*)|(?P<camel>.*[a-z][A-Z].*)|(?P<code>.*\d.*)"
)
_DIGITS = re.compile(r"\d+(?:[.:]\d+)*")
_ENGLISH_UNITS = "two three four five six seven eight nine ten eleven twelve"
_ENGLISH_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_HAN_UNITS = ("", *"一二三四五六七八九")
_HAN_TENS = ("", "十", *(f"{unit}十" for unit in _HAN_UNITS[2:]))
_NUMERALS = {
    **dict(zip(_ENGLISH_UNITS.split(), count(2))),
    **dict(zip(_ENGLISH_TENS.split(), count(20, 10))),
    **{_HAN_TENS[value // 10] + _HAN_UNITS[value % 10]: value for value in range(2, 100)},
    **{f"{unit}百": 100 * value for value, unit in enumerate(_HAN_UNITS[1:], 1)},
    "fifteen": 15,
    "两": 2,
    "两百": 200,
}
_REMEMBERED = 1 << 17


class Concept(NamedTuple):
    name: str
    role: str


class Sense(NamedTuple):
    word: str
    """The token in lower case or, for a number or an identifier, the name of its shape."""
    role: str
    """Its part in a memory, or failing that its form."""
    terms: tuple[str, ...] = ()
    """What it says: concepts, stems and numbers. Nothing for punctuation and function words."""


def tokens(text: str) -> list[str]:
    """Words, identifiers, signs, line ends, Chinese numerals, and each other unspaced character."""
    return _TOKEN.findall(normalize(text))


@cache
def concepts() -> dict[str, Concept]:
    """By Chinese word, by English stem, and by `=` and an English word."""
    found: dict[str, Concept] = {}
    role = ""
    for line in Path(__file__).with_name("lexicon.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            role = line.strip("[]")
        elif line and not line.startswith("#"):
            words = line.split()
            concept = Concept("~" + words[0].lstrip("="), role)
            for word in words:
                found.setdefault(
                    stem(word) if word[0].isascii() and word[0] != "=" else word, concept
                )
    return found


@cache
def word_starts() -> frozenset[str]:
    """The first two characters of each longer Chinese word."""
    return frozenset(word[:2] for word in concepts() if len(word) > 1 and not word.isascii())


@lru_cache(_REMEMBERED)
def sense(token: str) -> Sense:
    if len(token) == 1 and not token.isalnum():
        return Sense(token, token)
    if UNSPACED.match(token):
        concept = concepts().get(token)
        return Sense(token, concept.role if concept else "han", _terms(token, concept))
    if not (token.isalpha() and token.islower()) and (shape := _SHAPES.fullmatch(token)):
        return _identifier(token, shape.lastgroup or "")
    word = fold(token)
    concept = _concept(word)
    if concept:
        return Sense(word, concept.role, _terms(word, concept))
    if word in FUNCTION_WORDS:
        return Sense(word, word)
    form = "Name" if token.istitle() else "ABBR" if token.isupper() else _ending(word)
    return Sense(word, form, _terms(word, None))


def _identifier(token: str, shape: str) -> Sense:
    numbers = [] if shape == "hash" else _DIGITS.findall(token)
    words = [part for part in parts(token) if part.isalpha() and part not in FUNCTION_WORDS]
    inner = [term for word in words for term in _terms(word, _concept(word))]
    if shape in ("number", "long_number", "clock", "version", "amount", "ratio", "date"):
        return Sense(f"<{shape}>", "<number>", (*numbers, *inner))
    whole = "`" + token.removesuffix("()").lower()
    return Sense(f"<{shape}>", "<identifier>", (whole, *numbers, *inner))


def _concept(word: str) -> Concept | None:
    known = concepts()
    return known.get(f"={word}") or (None if word in FUNCTION_WORDS else known.get(stem(word)))


def _terms(word: str, concept: Concept | None) -> tuple[str, ...]:
    if concept:
        return () if concept.role == FILLER else (concept.name,)
    if word in _NUMERALS:
        return (str(_NUMERALS[word]),)
    return (stem(word) if word.isascii() else word,)


def _ending(word: str) -> str:
    return next((f"-{end}" for end in ("ed", "ing", "ly", "s") if word.endswith(end)), "word")
