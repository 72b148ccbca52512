"""What the index holds about an entry."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from zlib import crc32

from tantivy import Document, SchemaBuilder

from loresift.entry import ACTIVE, Entry
from loresift.search import analysis
from loresift.units import DAY, iso

LAYOUT = 4
"""Raise it with any change here or in `analysis`, so that older indexes are rebuilt."""

STEMS = "stems"
"""Stems and character pairs, in order: what ranking counts."""
WORDS = "words"
"""Words as written and single characters, in order: for phrases, prefixes and spelling."""
TITLE = "title"
"""The stems, pairs and characters of the title and the tags."""
SUBJECT = "subject"
"""The first stem."""
FACETS = "facets"
"""The values of the commonest filters, such as `origin:auto`."""
ID = "id"
DATE = "date"
"""The day it was written, as `2026-03-02`, `2026-03`, `2026`, `03-02` and `03`."""
UPDATED = "updated"
NUMBER = "number"
STANDING = "standing"

SCHEMA = (
    SchemaBuilder()
    .add_text_field(STEMS, tokenizer_name="whitespace")
    .add_text_field(WORDS, tokenizer_name="whitespace")
    .add_text_field(TITLE, tokenizer_name="whitespace", index_option="freq")
    .add_text_field(SUBJECT, tokenizer_name="raw", index_option="basic")
    .add_text_field(FACETS, tokenizer_name="raw", index_option="basic")
    .add_text_field(ID, tokenizer_name="raw", index_option="basic")
    .add_text_field(DATE, tokenizer_name="whitespace", index_option="basic")
    .add_float_field(UPDATED, fast=True)
    .add_integer_field(NUMBER, indexed=True, fast=True)
    .add_float_field(STANDING, fast=True)
    .build()
)

PINNED = "pinned"
FACETED: Mapping[str, Callable[[Entry], Sequence[str]]] = {
    "origin": lambda entry: (entry.origin,),
    "status": lambda entry: (entry.status,),
    "kind": lambda entry: (entry.kind,),
    "tag": lambda entry: entry.tags,
    "is": lambda entry: (PINNED,) * entry.pinned,
}

_RETIRED_SHARE = 0.7
_GAP = " | "  # no phrase reaches across it
_PUNCTUATION = ".,;:"
_PLAIN_WORD = re.compile(f"[A-Za-z][a-z]*[{_PUNCTUATION}]?")


def fingerprint(entry: Entry) -> int:
    """Differs when anything that the index holds about the entry does."""
    text = (
        f"{entry.title}\0{entry.body}\0{entry.tags}\0{' '.join(entry.refs)}\0"
        f"{entry.status} {entry.kind} {entry.origin}{entry.pinned}{entry.created} {entry.updated}"
    )
    name = crc32(f"{entry.store}\0{entry.id}".encode("utf-8", "surrogatepass"))
    return name << 32 | crc32(text.encode("utf-8", "surrogatepass"))


def precedence(entry: Entry) -> tuple[bool, bool, int, str]:
    """The order among equal scores: active, pinned, recent."""
    return entry.status != ACTIVE, not entry.pinned, -entry.updated, entry.id


def facet(name: str, value: str) -> str:
    return f"{name}:{analysis.caseless(value)}"


def documenter() -> Callable[[int, Entry], Document]:
    """Turns entries into numbered documents, analysing each distinct word once."""
    analyse, facet_of = lru_cache(1 << 16)(_analyse), lru_cache(1 << 16)(facet)

    def fields(text: str) -> list[tuple[str, str, str, str]]:
        found = []
        pieces = [text] if text.isascii() else analysis.UNSPACED.split(analysis.normalize(text))
        for position, piece in enumerate(pieces):
            if position % 2:
                found.append((" ".join(analysis.pairs(piece)), " ".join(piece), "", ""))
            else:
                found += map(analyse, piece.split())
        return found

    def document(number: int, entry: Entry) -> Document:
        gap = ("", _GAP, "", "")
        head = [*fields(entry.title), gap, *fields(" ".join(entry.tags)), gap]
        # An id with separators is a file's name, which says something of its own.
        paths = entry.refs if entry.id.isalnum() else dict.fromkeys((*entry.refs, entry.id))
        every = [*head, *fields(entry.body), gap, *fields(" ".join(paths))]
        stems, words, more_stems, more_words = map(" ".join, zip(*every, strict=True))
        title = " ".join([f"{s} {more}" if w.isascii() else f"{s} {w}" for s, w, more, _ in head])
        made = Document()
        made.add_text(STEMS, f"{stems} {more_stems}")
        made.add_text(WORDS, words + _GAP + more_words)
        made.add_text(TITLE, title)
        made.add_text(SUBJECT, stems.lstrip().partition(" ")[0])
        made.add_text(ID, analysis.caseless(entry.id))
        made.add_text(DATE, _dates(entry.created // DAY))
        for name, values in FACETED.items():
            for value in values(entry):
                made.add_text(FACETS, facet_of(name, value))
        made.add_float(UPDATED, entry.updated)
        made.add_integer(NUMBER, number)
        # The engine multiplies a score by log2(2 + standing).
        share = 1 if entry.status == ACTIVE else _RETIRED_SHARE
        made.add_float(STANDING, 4**share - 2.0)
        return made

    return document


@lru_cache(1 << 12)
def _dates(days: int) -> str:
    day = iso(days * DAY)[:10]
    return f"{day} {day[:7]} {day[:4]} {day[5:]} {day[5:7]}"


def _analyse(chunk: str) -> tuple[str, str, str, str]:
    """Its stems and its words, then the other forms of each that an identifier is found by."""
    if _PLAIN_WORD.fullmatch(chunk):
        word = analysis.fold(chunk.rstrip(_PUNCTUATION))
        return analysis.stem(word), word, "", ""
    runs = list(analysis.runs(chunk))
    words = analysis.words(chunk)
    parts = [part for run in runs for part in analysis.parts(run)]
    wholes = [whole for run in runs for whole in analysis.wholes(run)] if len(parts) > 1 else []
    written = set(words)
    return (
        " ".join(map(analysis.stem, parts)),
        " ".join(words),
        " ".join(map(analysis.stem, wholes)),
        _GAP.join(form for form in parts + wholes if form not in written),
    )
