"""Entries that repeat an instruction file, which the agent is given anyway."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from loresift.reason import Refusal, why
from loresift.review.features import Parse
from loresift.review.finding import Finding, text_of
from loresift.review.likeness import COMPARED, bare, chances
from loresift.review.masking import mask
from loresift.review.model import Model
from loresift.review.neighbours import Neighbours
from loresift.review.profiles import Profile
from loresift.review.reading import Reading
from loresift.sources.base import AnySource
from loresift.storage import files

_LIKELY = 0.6
_LEAST_SAID = 0.5
"""The share of an entry's terms that the file must have."""
_SHORTEST_SURE = 12
_LARGEST_FILE = 1 << 20
_QUOTED = 160
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_ITEM = re.compile(r"\s*(?:[-*+|]|\d+[.)]|#+)\s")
_SENTENCE = re.compile(r"(?<=[.!?])\s+(?=[A-Z`*])|(?<=[。！？])")


class _Passage(NamedTuple):
    path: Path
    line: int
    text: str


class Instructions:
    """The passages of one store's instruction files, as they were when read."""

    def __init__(self, source: AnySource, model: Model) -> None:
        self._model = model
        self._passages = [p for path in source.instruction_files() for p in _read(source, path)]
        self._index = Neighbours()
        self._terms: set[str] = set()
        for number, passage in enumerate(self._passages):
            terms = Parse(passage.text).terms()
            self._index.add(number, terms)
            self._terms.update(terms)
        self._judged: dict[str, tuple[Reading, Finding | None]] = {}

    def findings(self, readings: Sequence[Reading]) -> Iterator[Finding]:
        for reading in readings if self._passages else ():
            judged = self._judged.get(reading.entry.id)
            if not judged or judged[0] is not reading:
                judged = self._judged[reading.entry.id] = reading, self._judge(reading)
            if judged[1]:
                yield judged[1]

    def _judge(self, reading: Reading) -> Finding | None:
        if len(self._terms.intersection(reading.terms)) < _LEAST_SAID * len(reading.terms):
            return None
        entry = reading.entry
        ours, claim = Profile(text_of(entry), self._model.text), bare(entry.body or entry.title)
        found = []
        for number in self._index.nearest(reading.terms, COMPARED):
            passage = self._passages[number]
            theirs = Profile(passage.text, self._model.text)
            verbatim = claim == bare(passage.text)
            chance = 1.0 if verbatim else chances(theirs, ours, self._index.weigh, self._model)[0]
            if chance >= _LIKELY and (verbatim or _says_all(theirs, ours)):
                quote = mask(passage.text)[:_QUOTED]
                evidence = why(
                    "review.restated", path=str(passage.path), line=passage.line, quote=quote
                )
                sure = verbatim and len(claim) >= _SHORTEST_SURE
                found.append(Finding(entry, "restated", sure, evidence, score=chance))
        return max(found, key=lambda finding: finding.score, default=None)


def _says_all(passage: Profile, entry: Profile) -> bool:
    """An entry that adds a value or a negation to an instruction is more than a repeat of it."""
    adds_values = bool((entry.numbers | entry.identifiers) - passage.terms)
    adds_negation = bool(entry.negations) and not passage.negations
    return not adds_values and not (adds_negation and entry.negated & passage.terms)


def _read(source: AnySource, path: Path) -> Iterator[_Passage]:
    """Each section, paragraph, list item and sentence: a memory may repeat any of them."""
    try:
        if source.root and path.is_relative_to(source.root):
            source.user.check_inside(path, source.root)
        text = files.read_text(path, _LARGEST_FILE) or ""
    except Refusal:
        return
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text.lstrip("\ufeff"))
    sections: list[list[tuple[int, list[str]]]] = [[]]
    is_open = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith("#"):
            sections.append([])
        elif line.strip():
            if not is_open or _ITEM.match(line):
                sections[-1].append((number, []))
            marker = _ITEM.match(line)
            sections[-1][-1][1].append(line[marker.end() if marker else 0 :].strip())
        is_open = bool(line.strip()) and not line.startswith("#")
    for section in filter(None, sections):
        items = [(number, " ".join(lines)) for number, lines in section]
        parts = {sentence: number for number, item in items for sentence in _SENTENCE.split(item)}
        parts |= {item: number for number, item in items}
        parts.setdefault(" ".join(item for _, item in items), items[0][0])
        yield from (_Passage(path, number, part) for part, number in parts.items() if part)
