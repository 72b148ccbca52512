"""Editing text so that the lines that weren't edited keep their very bytes."""

import re
from collections.abc import Mapping
from typing import Any

from loresift.entry import Entry

CONFLICT_MARKER = re.compile(r"(?:<{7}|={7}|>{7})(?: |$)")

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_CODE = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`", re.M | re.S)
_MAX_MADE_TITLE = 120


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Only LF ends one, unlike in `str.splitlines`."""
    return _LINE.findall(text)


def line_end(text: str) -> str:
    """The line end that the text starts out with."""
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def clean_body(text: str) -> str:
    """A body as it will read back."""
    return re.sub(r"\r+\n", "\n", text).strip()


def splice(old: str, new: str, end: str) -> str:
    """`new`, which has LF line ends, with the ends of `old` on the lines that the two share."""
    if "\r" not in old and end == "\n":
        return new
    ends = {line.rstrip("\r\n"): line_end(line) for line in split_lines(old) if line[-1] == "\n"}
    *lines, last = new.split("\n")
    return "".join(line + ends.get(line, end) for line in lines) + last


def first_line(body: str) -> str:
    """A title for a text that has none."""
    return shorten(re.sub(r"^#+ ", "", body[:1000].partition("\n")[0]).strip(), _MAX_MADE_TITLE)


def title_follows(entry: Entry, fields: Mapping[str, Any]) -> bool:
    """A title that was made from the old body would go on stating it. Undo sets `updated`."""
    if not fields.get("body") or fields.keys() & {"title", "updated"}:
        return False
    return entry.title == first_line(entry.body)


def shorten(line: str, length: int) -> str:
    """Never in the middle of a word: half a credential could not be found and redacted."""
    if len(line) <= length:
        return line
    cut = re.sub(r"[!-~]*\Z", "", line[:length])[: length - 1]
    return (cut.rstrip() or line[: length - 1]) + "…"


def without_code(markdown: str) -> str:
    """The text outside fences and backticks."""
    return _CODE.sub(" ", markdown)
