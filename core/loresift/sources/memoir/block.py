"""The text of Hot Memory, and the plugin's estimate of its tokens."""

import re
from bisect import bisect_left
from collections.abc import Callable

from loresift.sources.javascript import squeeze
from loresift.sources.memoir.languages import GROUPS, Language
from loresift.units import utf16_size

_CJK = "[\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef]+"
_ELLIPSIS = "…"


def quarters(text: str) -> int:
    """The estimate in quarter tokens, which, unlike tokens, add up."""
    return len(text) if text.isascii() else len(text) + 3 * sum(map(len, re.findall(_CJK, text)))


def tokens(quarter_tokens: int) -> int:
    return -(-quarter_tokens // 4)


class Block:
    """Lines under their sections' labels, within a number of tokens and of UTF-16 units."""

    def __init__(
        self,
        language: Language,
        most_tokens: int,
        most_units: int | None = None,
        clean: Callable[[str], str] | None = None,
    ) -> None:
        """`clean` makes a line safe. Without it, lines are the plugin's own."""
        self._language, self._clean = language, clean
        self._most_tokens, self._most_units = most_tokens, most_units
        self._lines: dict[str, list[str]] = {}
        self._quarters, self._units = quarters(language.tag), utf16_size(language.tag)
        self.tokens = 0
        self.capped = False
        """A line that was within the tokens was over the units."""

    def line(self, title: str, content: str) -> str:
        line = f"- {title}{self._language.separator if title else ''}{squeeze(content)}"
        if self._clean:
            return self._clean(squeeze(line))
        return re.sub("\n{3,}", "\n\n", line) if "\n" in title else line

    def fits(self, section: str, line: str) -> bool:
        if self._tokens_with(section, line) > self._most_tokens:
            return False
        units = self._units + utf16_size(self._addition(section, line))
        over = self._most_units is not None and units > self._most_units
        self.capped |= over
        return not over

    def add(self, section: str, line: str) -> None:
        addition = self._addition(section, line)
        self.tokens = self._tokens_with(section, line)
        self._quarters += quarters(addition)
        self._units += utf16_size(addition)
        self._lines.setdefault(section, []).append(line)

    def count(self, section: str) -> int:
        return len(self._lines.get(section, ()))

    def cut_to_fit(self, section: str, title: str, content: str) -> str:
        """The line of a shortened copy. Empty if there is no room for any."""

        def fits(title: str, content: str) -> bool:
            return self.fits(section, self.line(title, content))

        if not fits(title, _ELLIPSIS):
            if not fits("", _ELLIPSIS):
                return ""
            title = _longest_cut(title, lambda cut: fits(cut, _ELLIPSIS))
        return self.line(title, _longest_cut(content, lambda cut: fits(title, cut)) or _ELLIPSIS)

    def text(self) -> str:
        labels, lines = self._language.groups, self._lines
        groups = ["\n".join((labels[name], *lines[name])) for name in GROUPS if name in lines]
        return (f"{self._language.tag}\n" + "\n\n".join(groups)).rstrip(" ") if groups else ""

    def _addition(self, section: str, line: str) -> str:
        if section in self._lines:
            return f"\n{line}"
        gap = "\n\n" if self._lines else "\n"
        return f"{gap}{self._language.groups[section]}\n{line}"

    def _tokens_with(self, section: str, line: str) -> int:
        # The block is trimmed, and a line with no content ends in a space.
        last = max((section, *self._lines), key=GROUPS.index)
        trimmed = (line if last == section else self._lines[last][-1]).endswith(" ")
        return tokens(self._quarters + quarters(self._addition(section, line)) - trimmed)


def _longest_cut(text: str, fits: Callable[[str], bool]) -> str:
    lengths = range(1, len(text) + 1)
    length = bisect_left(lengths, True, key=lambda length: not fits(text[:length] + _ELLIPSIS))
    return text[:length] + _ELLIPSIS if length else ""
