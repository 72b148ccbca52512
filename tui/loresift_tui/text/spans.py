"""Text with named inks, and how it is cut and wrapped to a width in cells."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

type Span = tuple[str, str]
"""Text that is safe to draw, and the names of its inks (see `styles/app.tcss`), with spaces."""
type Line = Sequence[Span]
type Matcher = Callable[[str], Sequence[tuple[int, int]]]
"""Finds the ranges of a text to highlight."""

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
# Chinese and Japanese break anywhere, except after opening and before closing punctuation.
_PIECE = re.compile(
    rf"\n| +|[（《「『“]?(?:[{_WIDE}]|[^ \n{_WIDE}]{{1,500}})[，。、；：！？）》」』”]{{0,4}}"
)
_JOINT = re.compile(r"(?<=[/\\_@-])")


class Para(NamedTuple):
    """A paragraph. `lead` starts its first line, and `hang` (else as many spaces) the others."""

    spans: Line = ()
    lead: Line = ()
    hang: Line | None = None


BLANK = Para()


def para(text: str, ink: str = "") -> Para:
    return Para([(text, ink)])


def width_of(line: Line) -> int:
    return sum(cell_len(text) for text, _ in line)


def joined(parts: Iterable[Line], separator: Span = (" · ", "faint")) -> list[Span]:
    return [span for part in parts if part for span in (separator, *part)][1:]


def fit(line: Line, width: int) -> list[Span]:
    """The line, cut with an ellipsis if it is wider."""
    if width_of(line) <= width:
        return list(line)
    kept, room = [], width - 1
    for text, ink in line if width > 0 else ():
        size = cell_len(text)
        if size > room:
            kept.append((set_cell_size(text, room) + "…", ink))
            break
        kept.append((text, ink))
        room -= size
    return kept


def spread(left: Line, right: Line, width: int) -> list[Span]:
    """Exactly `width` cells, with `right` at the end. `left` is what gives way."""
    right = fit(right, width)
    room = width - width_of(right)
    left = fit(left, room - bool(right))
    return [*left, (" " * (room - width_of(left)), ""), *right]


def highlight(line: Line, matcher: Matcher | None, ink: str = "match") -> Line:
    ranges = sorted(matcher("".join(text for text, _ in line))) if matcher else ()
    if not ranges:
        return line
    marked: list[Span] = []
    offset = 0
    for text, own in line:
        done = 0
        for start, end in ranges:
            start, end = max(start - offset, done), min(end - offset, len(text))
            if start < end:
                marked += [(text[done:start], own), (text[start:end], f"{own} {ink}")]
                done = end
        marked.append((text[done:], own))
        offset += len(text)
    return [span for span in marked if span[0]]


def wrap(paragraph: Para, width: int) -> Iterator[Line]:
    """Lazily, as one paragraph can be a megabyte long."""
    spans, lead, hang = paragraph
    if hang is None:
        hang = [(" " * width_of(lead), "")]
    if width_of(hang) > width // 2:
        lead, hang = fit(lead, width // 2), fit(hang, width // 2)
    whole = max(width - width_of(hang), 2)
    line, room, wrapped = list(lead), width - width_of(lead), False
    spans = [(text.replace("\t", "    "), ink) for text, ink in spans]
    ends = list(accumulate(len(text) for text, _ in spans))
    # Over the whole text, as a word may change its ink in the middle.
    for match in _PIECE.finditer("".join(text for text, _ in spans)):
        piece, at = match[0], match.start()
        if piece == "\n":
            yield line
            line, room, wrapped = list(hang), whole, False
            continue
        size = cell_len(piece)
        if size > room and piece[0] == " ":
            room = 0
            continue
        for part in (piece,) if size <= whole else _chop(piece, whole):
            size = cell_len(part)
            if size > room:
                yield line
                line, room, wrapped = list(hang), whole, True
            if wrapped and room == whole and part[0] == " ":
                continue
            room -= size
            while part:
                index = bisect_right(ends, at)
                text, ink = part[: ends[index] - at], spans[index][1]
                part, at = part[len(text) :], at + len(text)
                if line and line[-1][1] == ink:
                    line[-1] = line[-1][0] + text, ink
                else:
                    line.append((text, ink))
    yield line


def _chop(word: str, whole: int) -> list[str]:
    """A word that no line can hold, such as a path, breaks after its separators if it can."""
    return [part for joint in _JOINT.split(word) for part in chop_cells(joint, whole)]
