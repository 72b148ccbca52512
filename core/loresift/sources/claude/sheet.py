"""The index while it is edited: a chain of lines, and a record by which each edit is taken back.

An edit is found again by its own lines and its neighbours, never by number, so taking it back
keeps whatever an agent has written elsewhere. Each costs the same however long the index is.
"""

import contextlib
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from loresift.sources.claude.index import Line, parse
from loresift.sources.claude.links import Names
from loresift.sources.lines import line_end

_EDGE = Line("\0", "hidden")
_LINES_AROUND = 4
_PERFECT_FIT = 5


class Row:
    __slots__ = ("above", "below", "line", "successor")

    def __init__(self, line: Line) -> None:
        self.line = line
        self.above = self.below = self
        self.successor: Row | None = self
        """Itself while it is in the sheet; afterwards the row that reworded it, if any."""


class Hunk(NamedTuple):
    """`old` lines gave way to `new`. Its neighbours are kept as checksums, not as their text."""

    old: list[str]
    new: list[str]
    above: int
    blanks_above: int
    below: int
    blanks_below: int
    around: int
    """A few more lines on each side, which tell apart places with like neighbours."""


class Sheet:
    def __init__(self, text: str, lines: Sequence[Line], names: Names) -> None:
        self.names = names
        self.end = line_end(text)
        self.edge = Row(_EDGE)
        """Stands both before the first row and after the last."""
        self._bom = "\ufeff" * text.startswith("\ufeff")
        self._ends_open = bool(lines) and not text.endswith("\n")
        self._by_id: defaultdict[str, dict[Row, None]] = defaultdict(dict)
        self._by_sum: defaultdict[int, dict[Row, None]] | None = None
        self._log: list[tuple[Row, list[Row], list[Row], Hunk]] = []
        self.original = [Row(line) for line in lines]
        self._link(self.edge, [], self.original)

    def __str__(self) -> str:
        text = "".join([row.line.text for row in self.after(self.edge)])
        if self._ends_open and self.edge.above.line.kind != "blank":
            text = text.removesuffix("\n").removesuffix("\r")
        return self._bom + text

    def after(self, row: Row) -> Iterator[Row]:
        while (row := row.below) is not self.edge:
            yield row

    def current(self, heading: Row) -> Row | None:
        """The row that a heading has become, if any. The edge stands for no heading."""
        row = heading if heading.line.kind == "heading" else self.edge
        while row.successor and row.successor is not row:
            row = row.successor
        return row.successor

    def naming(self, id: str) -> list[Row]:
        return list(self._by_id.get(id, ()))

    def read(self, texts: Iterable[str]) -> list[Line]:
        """New lines, which get the file's line end unless they have one."""
        ended = (text if text.endswith("\n") else text + self.end for text in texts)
        return parse("".join(ended), self.names, whole=False)

    def splice(self, above: Row, count: int, lines: Sequence[Line]) -> list[Row]:
        """Replace the `count` rows after `above`. Returns the new ones."""
        old = self._run(above, count)
        new = [Row(line) for line in lines]
        if old or new:
            below = (old[-1] if old else above).below
            place = (*_upward(above), *_downward(below), _around(above, below))
            hunk = Hunk(_texts(old), _texts(new), *place)
            self._log.append((above, old, new, hunk))
            self._link(above, old, new)
        return new

    @contextlib.contextmanager
    def recording(self, hunks: list[Hunk]) -> Iterator[None]:
        """Adds the edits made inside it to `hunks`; on an exception it takes them back."""
        outer, self._log = self._log, []
        try:
            yield
            hunks += [hunk for *_, hunk in self._log]
        except Exception:
            for above, old, new, _ in reversed(self._log):
                self._link(above, new, old)
            raise
        finally:
            self._log = outer

    def take_back(self, hunk: Hunk) -> bool:
        """False if the lines that it wrote are no longer there."""
        best, best_fit = (None if hunk.new else self.edge.above), 0
        for above in self._candidates(hunk):
            run = self._run(above, len(hunk.new))
            if [_sum(text) for text in _texts(run)] != [_sum(text) for text in hunk.new]:
                continue
            below = (run[-1] if run else above).below
            fit = 1 + 2 * (_upward(above) == (hunk.above, hunk.blanks_above))
            fit += _downward(below) == (hunk.below, hunk.blanks_below)
            fit += _around(above, below) == hunk.around
            if fit > best_fit:
                best, best_fit = above, fit
            if fit == _PERFECT_FIT:
                break
        if best is not None:
            self.splice(best, len(hunk.new), self.read(hunk.old))
        return best is not None or not "".join((*hunk.old, *hunk.new)).strip()

    def _candidates(self, hunk: Hunk) -> Iterator[Row]:
        """Rows that may stand just above the hunk, going by its rarest landmark first."""
        if self._by_sum is None:
            self._by_sum = defaultdict(dict)
            for row in (self.edge, *self.after(self.edge)):
                self._by_sum[_sum(row.line.text)][row] = None
        size = len(hunk.new)
        landmarks = [(hunk.above, hunk.blanks_above), (hunk.below, -hunk.blanks_below - size - 1)]
        landmarks += [(_sum(text), -n - 1) for n, text in enumerate(hunk.new[:3]) if text.strip()]
        found = [(self._by_sum[checksum], steps) for checksum, steps in landmarks]
        for rows, steps in sorted(found, key=lambda pair: len(pair[0])):
            for row in rows:
                for _ in range(abs(steps)):
                    row = row.below if steps > 0 else row.above
                yield row

    def _run(self, above: Row, count: int) -> list[Row]:
        return [row for _, row in zip(range(count), self.after(above), strict=False)]

    def _link(self, above: Row, old: Sequence[Row], new: Sequence[Row]) -> None:
        below = (old[-1] if old else above).below
        for row in old:
            row.successor = new[0] if len(old) == len(new) == 1 else None
            for link in row.line.links:
                self._by_id[link.id].pop(row, None)
            if self._by_sum is not None:
                self._by_sum[_sum(row.line.text)].pop(row, None)
        for row in new:
            row.above, row.successor = above, row
            above.below = row
            above = row
            for link in row.line.links:
                self._by_id[link.id][row] = None
            if self._by_sum is not None:
                self._by_sum[_sum(row.line.text)][row] = None
        above.below, below.above = below, above


def _texts(rows: Iterable[Row]) -> list[str]:
    return [row.line.text for row in rows]


def _sum(text: str) -> int:
    return zlib.crc32(text.rstrip().encode("utf-8", "surrogatepass"))


def _around(above: Row, below: Row) -> int:
    texts = []
    for _ in range(_LINES_AROUND):
        texts += [above.line.text, below.line.text]
        above = above if above.line is _EDGE else above.above
        below = below if below.line is _EDGE else below.below
    return _sum("".join(texts))


def _upward(row: Row) -> tuple[int, int]:
    blanks = 0
    while row.line.text.isspace():
        row, blanks = row.above, blanks + 1
    return _sum(row.line.text), blanks


def _downward(row: Row) -> tuple[int, int]:
    blanks = 0
    while row.line.text.isspace():
        row, blanks = row.below, blanks + 1
    return _sum(row.line.text), blanks
