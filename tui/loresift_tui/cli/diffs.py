"""Differences between two texts, in the unified format."""

import difflib
from collections.abc import Iterator

from loresift_tui.cli.table import print_lines
from loresift_tui.safe_text import one_line, shown

_STYLES = {"+": "green", "-": "red", "@": "dim"}


def diff_lines(name: str, before: str | None, after: str | None) -> Iterator[str]:
    """None stands for absent. Credentials are masked."""
    old, new = (shown(text or "").splitlines() for text in (before, after))
    old_name, new_name = ("/dev/null" if t is None else one_line(name) for t in (before, after))
    return difflib.unified_diff(old, new, old_name, new_name, lineterm="")


def print_diff(name: str, before: str | None, after: str | None) -> None:
    print_lines(
        [(line, "bold" if number < 2 else _STYLES.get(line[0], ""))]
        for number, line in enumerate(diff_lines(name, before, after))
    )
