"""Differences between two texts, in the unified format."""

from __future__ import annotations

import difflib

from loresift_tui.cli.table import print_lines
from loresift_tui.safe_text import one_line, shown

_STYLES = {"+": "green", "-": "red", "@": "dim"}


def print_diff(name: str, before: str | None, after: str | None) -> None:
    """None stands for absent. Credentials are masked."""
    old, new = (shown(text or "").splitlines() for text in (before, after))
    names = ("/dev/null" if text is None else one_line(name) for text in (before, after))
    lines = difflib.unified_diff(old, new, next(names), next(names), lineterm="")
    print_lines(
        [(line, "bold" if number < 2 else _STYLES.get(line[0], ""))]
        for number, line in enumerate(lines)
    )
