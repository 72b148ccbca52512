"""What differs between two texts. Signs as well as inks tell the sides apart."""

import re
from collections.abc import Iterable, Iterator

from rapidfuzz.distance import Indel

from loresift_tui.safe_text import one_line, shown
from loresift_tui.text.spans import BLANK, Para, Span, fit, para

_WORD = re.compile(r"[A-Za-z0-9_]+|\s+|.", re.DOTALL)
_MOST_WORDS = 4_000
_MOST_LINES = 20_000
_AROUND = 2
_WIDEST_AROUND = 64
"""Long lines around a change would push it out of sight."""


def word_diff(old: str, new: str) -> tuple[list[Span], list[Span]]:
    """Both texts whole, with the words that only one has inked `removed` and `added`."""
    return _word_diff(shown(old), shown(new))


def line_diff(old: str, new: str) -> Iterator[Para]:
    """The changed lines behind `-` and `+`, with a little of what is around them."""
    before, after = shown(old).splitlines(), shown(new).splitlines()
    removed: list[str] = []
    added: list[str] = []
    for tag, start, end, new_start, new_end in _opcodes(before, after, _MOST_LINES):
        if tag != "equal":
            removed += before[start:end]
            added += after[new_start:new_end]
            continue
        head = _AROUND if removed or added else 0
        tail = _AROUND if (end, new_end) != (len(before), len(after)) else 0
        yield from _change(removed, added)
        removed, added, same = [], [], before[start:end]
        if len(same) > head + tail + 1:
            yield from map(_unchanged, same[:head])
            yield para("  ⋯", "faint")
            same = same[len(same) - tail :]
        yield from map(_unchanged, same)
    yield from _change(removed, added)


def diffs(changed: Iterable[tuple[str, str | None, str | None]]) -> Iterator[Para]:
    """Named texts before and after, where None stands for absent."""
    for number, (name, before, after) in enumerate(changed):
        yield from [BLANK] * bool(number)
        yield para(one_line(name), "heading")
        yield from line_diff(before or "", after or "")


def _unchanged(line: str) -> Para:
    return Para(fit([(line, "muted")], _WIDEST_AROUND), [("  ", "")])


def _change(removed: list[str], added: list[str]) -> Iterator[Para]:
    if len(removed) == len(added):
        pairs = [_word_diff(*pair) for pair in zip(removed, added, strict=True)]
        old_lines, new_lines = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    else:
        old_lines = [[(line, "bad")] for line in removed]
        new_lines = [[(line, "good")] for line in added]
    yield from (Para(line, [("- ", "bad strong")]) for line in old_lines)
    yield from (Para(line, [("+ ", "good strong")]) for line in new_lines)


def _word_diff(old: str, new: str) -> tuple[list[Span], list[Span]]:
    before, after = _WORD.findall(old), _WORD.findall(new)
    left: list[Span] = []
    right: list[Span] = []
    for tag, start, end, new_start, new_end in _opcodes(before, after, _MOST_WORDS):
        left.append(("".join(before[start:end]), "" if tag == "equal" else "removed"))
        right.append(("".join(after[new_start:new_end]), "" if tag == "equal" else "added"))
    return left, right


def _opcodes(old: list[str], new: list[str], most: int) -> list[tuple[str, int, int, int, int]]:
    """Comparing takes quadratic memory, so past `most` items all counts as replaced."""
    if len(old) * len(new) > most * most:
        return [("replace", 0, len(old), 0, len(new))]
    return Indel.opcodes(old, new).as_list()
