"""Finding a query's matches in the text as it is shown."""

import re
import unicodedata
from collections.abc import Iterator

from msgspec import Struct

from loresift.search import analysis

type Span = tuple[int, int]

_JOINED = re.compile(r"\w+(?:-\w+)*")


class Highlights(Struct, frozen=True):
    stems: frozenset[str] = frozenset()
    prefixes: tuple[str, ...] = ()
    literals: tuple[str, ...] = ()
    """Found anywhere, even inside a word."""
    phrases: tuple[tuple[str, ...], ...] = ()

    def spans(self, text: str) -> list[Span]:
        if self == _NONE:
            return []
        plain, origins = _normalized(text)
        merged: list[Span] = []
        for start, end in sorted(self._find(plain)):
            if origins:
                start, end = origins[start][0], origins[end - 1][1]
            if merged and start <= merged[-1][1]:
                start, end = merged[-1][0], max(end, merged.pop()[1])
            merged.append((start, end))
        return merged

    def _find(self, text: str) -> Iterator[Span]:
        for literal in self.literals:
            yield from (match.span() for match in re.finditer(re.escape(literal), text, re.I))
        spaced = analysis.UNSPACED.sub(lambda run: " " * len(run[0]), text)
        words = [(*match.span(), match[0]) for match in analysis.WORD.finditer(spaced)]
        for start, end, word in words:
            if self._matches(word):
                yield start, end
            elif len(humps := analysis.humps(word)) > 1:
                for hump in humps:
                    if self._matches(hump):
                        yield start, start + len(hump)
                    start += len(hump)
        for match in _JOINED.finditer(spaced):
            joined = "" if match[0].isalnum() else "".join(analysis.parts(match[0]))
            if joined and analysis.stem(joined) in self.stems:
                yield match.span()
        if self.phrases:
            for run in analysis.UNSPACED.finditer(text):
                words += ((at, at + 1, text[at]) for at in range(*run.span()))
            yield from self._find_phrases(sorted(words))

    def _find_phrases(self, words: list[tuple[int, int, str]]) -> Iterator[Span]:
        folded = tuple(analysis.fold(word) for _, _, word in words)
        for phrase in self.phrases:
            for at, word in enumerate(folded):
                here = folded[at : at + len(phrase)] if word == phrase[0] else ()
                if len(here) == len(phrase) and all(map(_fits, phrase, here, strict=True)):
                    yield words[at][0], words[at + len(phrase) - 1][1]

    def _matches(self, word: str) -> bool:
        folded = analysis.fold(word)
        return folded.startswith(self.prefixes) or analysis.stem(folded) in self.stems


_NONE = Highlights()


def _fits(wanted: str, word: str) -> bool:
    return wanted in ("", word)


def _normalized(text: str) -> tuple[str, list[Span]]:
    """The normal form and, if it differs, the range of `text` that each character comes from."""
    normalize = analysis.normalize
    if normalize(text) == text:
        return text, []
    clusters: list[str] = []
    for character in text:
        last = clusters[-1] if clusters and not character.isascii() else ""
        if last and (
            unicodedata.combining(character)
            or normalize(last + character) != normalize(last) + normalize(character)
        ):
            clusters[-1] += character
        else:
            clusters.append(character)
    pieces, origins, start = list(map(normalize, clusters)), [], 0
    for cluster, piece in zip(clusters, pieces, strict=True):
        origins += [(start, start + len(cluster))] * len(piece)
        start += len(cluster)
    return "".join(pieces), origins
