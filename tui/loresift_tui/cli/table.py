"""Rows and lines: aligned and styled on a terminal, plain in a pipe."""

from collections.abc import Iterable, Sequence
lazy import shutil

lazy from rich.cells import cell_len, set_cell_size
lazy from rich.console import Console
lazy from rich.segment import Segment, Segments
lazy from rich.style import Style

from loresift_tui.cli.output import encodable, on_terminal, write
from loresift_tui.safe_text import one_line, visible

type Span = str | tuple[str, str]
"""Text, or text and a Rich style such as `dim`."""

_GAP = "  "
_NARROWEST = 12


def print_lines(lines: Iterable[Sequence[Span]]) -> None:
    if not on_terminal():
        write("".join(visible("".join(map(_text, line))) + "\n" for line in lines))
        return
    segments = [
        Segment(visible(_text(span)), Style.parse(_style(span)))
        for line in lines
        for span in (*line, "\n")
    ]
    Console().print(Segments(segments), crop=False, end="")


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[Span]], cut: int | None = -1
) -> None:
    """In a pipe: whole cells between tabs, and no headings.

    On a terminal, empty columns are left out, and column `cut` is shortened to fit.
    """
    if not on_terminal():
        write("".join("\t".join([one_line(_text(cell)) for cell in row]) + "\n" for row in rows))
    elif body := list(rows):
        print_lines(_aligned([[(heading, "bold") for heading in headings], *body], cut))


def _aligned(rows: Sequence[Sequence[Span]], cut: int | None) -> Iterable[Sequence[Span]]:
    texts = [[encodable(one_line(_text(cell))) for cell in row] for row in rows]
    widths = {
        index: max(map(cell_len, column))
        for index, column in enumerate(zip(*texts, strict=True))
        if any(column[1:])
    }
    excess = sum(widths.values()) + len(_GAP) * (len(widths) - 1)
    excess -= shutil.get_terminal_size().columns
    if cut is not None and excess > 0 and (cut := cut % len(rows[0])) in widths:
        widths[cut] = max(widths[cut] - excess, min(widths[cut], _NARROWEST))
    ellipsis, last = encodable("…"), max(widths, default=0)
    for row, cells in zip(rows, texts, strict=True):
        line: list[Span] = []
        for index, width in widths.items():
            text = cells[index]
            if cell_len(text) > width:
                text = set_cell_size(text, width - len(ellipsis)) + ellipsis
            padding = "" if index == last else " " * (width - cell_len(text)) + _GAP
            line += [(text, _style(row[index])), padding]
        yield line


def _text(span: Span) -> str:
    return span if isinstance(span, str) else span[0]


def _style(span: Span) -> str:
    return "none" if isinstance(span, str) else span[1] or "none"
