"""Gives a JSON text a new value, while all that stays the same keeps its very characters."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_GAP = re.compile(r"[\s,:]*")
_decode = json.JSONDecoder().raw_decode


class _Member(NamedTuple):
    """Of an object or an array."""

    gap: str
    """What comes between it and the bracket or the member before it."""
    key: str | None
    label: str
    """The key and its colon, as they are written."""
    value: Any
    text: str


def rewritten(text: str, value: dict[str, Any]) -> str:
    """`text` is blank, or valid JSON."""
    indented = re.search(r"\n([ \t]+)\S", text)
    old, indent = text.strip(), indented[1] if indented else "  "
    if not old:
        return _laid_out(value, "\n", indent) + "\n"
    before, _, after = text.partition(old)
    return before + _rewritten(old, value, "\n", indent) + after


def _rewritten(text: str, new: Any, gap: str, indent: str) -> str:
    old = json.loads(text)
    if old == new:
        return text
    if not (old and new and type(old) is type(new) and isinstance(new, dict | list)):
        return _laid_out(new, gap, indent)
    members = list(_members(text))
    first = members[0].gap
    usual = members[-1].gap if members[1:] else "," + (first or " ")
    pieces: list[str] = []
    for member, key, value in _paired(members, new):
        if member:
            piece = member.label + _rewritten(member.text, value, member.gap, indent)
        else:
            label = "" if key is None else f"{json.dumps(key)}: "
            piece = label + _laid_out(value, usual, indent)
        own_gap = member.gap if member and member is not members[0] else usual
        pieces.append((own_gap if pieces else first) + piece)
    return text[0] + "".join(pieces) + text[len(text[:-1].rstrip()) :]


def _members(text: str) -> Iterator[_Member]:
    def past_gap(position: int) -> int:
        gap = _GAP.match(text, position)
        return gap.end() if gap else position

    end = 1
    while (start := past_gap(end)) < len(text) - 1:
        gap, key, at = text[end:start], None, start
        if text[0] == "{":
            key, end = _decode(text, start)
            at = past_gap(end)
        value, end = _decode(text, at)
        yield _Member(gap, key, text[start:at], value, text[at:end])


def _paired(
    members: list[_Member], new: dict[str, Any] | list[Any]
) -> Iterator[tuple[_Member | None, str | None, Any]]:
    """Each new key and value, with the member whose place it takes."""
    if isinstance(new, dict):
        by_key = {member.key: member for member in members}
        return ((by_key.get(key), key, value) for key, value in new.items())
    if len(new) == len(members):
        return ((member, None, value) for member, value in zip(members, new, strict=True))
    return ((next((m for m in members if m.value == value), None), None, value) for value in new)


def _laid_out(value: Any, gap: str, indent: str) -> str:
    """Over several lines, if `gap` has begun a new one for it."""
    if "\n" not in gap:
        return json.dumps(value, ensure_ascii=False)
    margin = gap[gap.rindex("\n") :].replace(",", " ")
    return json.dumps(value, ensure_ascii=False, indent=indent).replace("\n", margin)
