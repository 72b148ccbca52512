"""MEMORY.md, read as lines that each know what they are."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from loresift.sources.claude.links import Link, Names
from loresift.sources.lines import CONFLICT_MARKER, split_lines

NAME = "MEMORY.md"
MAX_LINES, MAX_BYTES = 250_000, 32 << 20
"""The longest index that is read at all."""

type Kind = Literal["pointer", "wrapped", "heading", "prose", "blank", "hidden", "layout"]
"""A pointer is a topic's own line, and `wrapped` goes on with it. The agent never gets what is
`hidden`. Rules, underlines, conflict markers and the head of a table of pointers are `layout`."""

HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]+|\s*$)")
SEPARATORS = r"[\s/,;|·•&+，、；*_]"

_USUAL = re.compile(r"- \[([^\[\]\\]*)\]\(([^()]+)\.md\) — ")
_FENCE = re.compile(r"[ \t]*(`{3,}+(?!.*`)|~{3,}+)")
_COMMENT = re.compile(r" {0,3}<!--")
_RULE = re.compile(r"\s*+(?:[-*_] *+){3,}+\s*$")
_UNDERLINE = re.compile(r" {0,3}(?:={3,}|-{4,})\s*$")
"""Not three dashes, by which agents mean a rule wherever they put them."""
_HEADING_TEXT = re.compile(r" {0,3}(?![-*+•] |\d+[.)] |[>|<]|```|~~~)\S")
_ORNAMENT = re.compile(r"(?:\[[ xX]\]|[^\w(（\[\"'“`])*+")
_TABLE_RULE = re.compile(r"\s*\|[ :|-]*+\s*$")
_BULLET = re.compile(r"\s*+(?:[-*+•|]|\d{1,6}[.)])\s*+")
_LABEL = re.compile(r".{1,80}(?:[:：|—–→]|\*\*| -|->)\s*(?:see\s+)?", re.I)
_BETWEEN = re.compile(rf"(?:{SEPARATORS}|and\b)*+")
_BEFORE_HOOK = re.compile(r"(?:\*\*|__|\*)?[ \t]*(?:(?:——|[—–:：|→]|--?>?(?=\s))[ \t]*)?")


class Line(Struct, frozen=True, gc=False):
    text: str
    """With its line end, even where the file's last line has none."""
    kind: Kind
    links: tuple[Link, ...] = ()
    owners: int = 0
    """How many links open a pointer, and so share its hook."""
    hook_at: int = 0
    shown_at: int = 0
    """Where the text starts, after a comment."""
    level: int = 0
    """Of a heading."""

    @property
    def is_underlined(self) -> bool:
        return self.kind == "heading" and not HEADING.match(self.text)

    @property
    def hook(self) -> str:
        rest = self.text[self.hook_at :].strip()
        return rest[:-1].rstrip() if rest.endswith("|") and self.in_table else rest

    @property
    def in_table(self) -> bool:
        return self.text.lstrip().startswith("|")

    @property
    def shown(self) -> str:
        return self.text[self.shown_at :]

    def is_line_of(self, id: str) -> bool:
        return any(link.id == id for link in self.links[: self.owners])

    def removable(self, id: str) -> Link | None:
        """The topic's link here. Its bare name in a sentence is the sentence's own."""
        for position, link in enumerate(self.links):
            if link.id == id and (link.label is not None or position < self.owners):
                return link
        return None


def parse(text: str, names: Names, *, whole: bool = True) -> list[Line]:
    """`whole` is false for a piece of an index, which can't start with front matter."""
    raw = split_lines(text)
    if raw and not raw[-1].endswith("\n"):
        raw[-1] += "\r\n" if raw[0].endswith("\r\n") else "\n"
    lines = [Line(line, "hidden") for line in raw[: _front_matter_size(raw) if whole else 0]]
    blocks, ids = _Blocks(raw), names.ids
    in_conflict = "<<<<<<<" in text
    for number, line in enumerate(raw):
        if number < len(lines):
            continue
        if (usual := _usual(line)) and usual.links[0].id in ids:
            lines.append(usual)
        elif last := blocks.fence_end(number):
            lines += [Line(code, "prose") for code in raw[number : last + 1]]
        elif (last := blocks.comment_end(number)) is not None:
            lines += [Line(comment, "hidden") for comment in raw[number:last]]
            lines.append(_after_comment(raw[last], names))
        elif lines and _underlines(line, lines[-1], in_conflict):
            level = 1 if "=" in line else 2
            lines[-1:] = [replace(lines[-1], kind="heading", level=level), Line(line, "layout")]
        else:
            _append(lines, _classify(line, names))
    return lines


def has_open_block(text: str) -> bool:
    """Whether a code fence or comment is left open, to swallow whatever comes after it."""
    raw = split_lines(text)
    blocks, number = _Blocks(raw), 0
    while number < len(raw):
        last = blocks.fence_end(number) or blocks.comment_end(number)
        if last is None and (_FENCE.match(raw[number]) or _COMMENT.match(raw[number])):
            return True
        number = (last or number) + 1
    return False


@lru_cache(1 << 14)
def _usual(text: str) -> Line | None:
    """A pointer as Claude Code writes it. Remembered, as each write reads the index again."""
    match = _USUAL.match(text)
    if not match or text.count(".md") != 1 or "[[" in text:
        return None
    end = match.end()
    return Line(text, "pointer", (Link(match[2], 2, end - 3, match[1]),), 1, end)


def _front_matter_size(raw: Sequence[str]) -> int:
    if not raw or raw[0].rstrip() != "---":
        return 0
    return next((n + 1 for n in range(1, len(raw)) if raw[n].rstrip() == "---"), 0)


class _Blocks:
    """Finds where fences and comments end. One that never does is ordinary text."""

    def __init__(self, raw: Sequence[str]) -> None:
        self._raw = raw
        self._endless: dict[str, int] = {}

    def fence_end(self, start: int) -> int | None:
        opening = _FENCE.match(self._raw[start])
        if opening is None:
            return None
        fence, mark = opening[1], opening[1][0]
        if len(fence) < self._endless.get(mark, len(fence) + 1):
            for number in range(start + 1, len(self._raw)):
                line = self._raw[number].strip()
                if line.startswith(fence) and not line.strip(mark):
                    return number
            self._endless[mark] = len(fence)
        return None

    def comment_end(self, start: int) -> int | None:
        if _COMMENT.match(self._raw[start]) and "-->" not in self._endless:
            for number in range(start, len(self._raw)):
                if "-->" in self._raw[number]:
                    return number
            self._endless["-->"] = 0
        return None


def _after_comment(text: str, names: Names) -> Line:
    start = text.index("-->") + 3
    rest = text[start:].strip()
    if not rest or (rest.startswith("<!--") and rest.endswith("-->")):
        return Line(text, "hidden")
    return Line(text, "layout", names.links(text, start), shown_at=start)


def _underlines(text: str, above: Line, in_conflict: bool) -> bool:
    if not _UNDERLINE.match(text) or (in_conflict and CONFLICT_MARKER.match(text.rstrip())):
        return False
    return above.kind == "prose" and bool(_HEADING_TEXT.match(above.text))


def _append(lines: list[Line], line: Line) -> None:
    """Some lines are known only by their neighbours."""
    above = lines[-1] if lines else line
    if line.kind == "prose" and above.kind in ("pointer", "wrapped") and line.text[0] in " \t":
        line = Line(line.text, "wrapped", line.links)
    elif line.kind == "pointer" and above.kind == "prose" and _TABLE_RULE.match(above.text):
        lines[-2:] = [
            Line(head.text, "layout") if head.kind == "prose" else head for head in lines[-2:]
        ]
    lines.append(line)


def _classify(text: str, names: Names) -> Line:
    if text.isspace():
        return Line(text, "blank")
    links = names.links(text)
    if mark := HEADING.match(text):
        return Line(text, "heading", links, level=len(mark[1]))
    if not links or not _opens_pointer(text, links[0], names):
        plain = _RULE.match(text) or CONFLICT_MARKER.match(text.rstrip())
        return Line(text, "layout" if plain else "prose", links)
    owners = 1
    while owners < len(links) and _BETWEEN.fullmatch(
        text, links[owners - 1].end, links[owners].start
    ):
        owners += 1
    gap = _BEFORE_HOOK.match(text, links[owners - 1].end)
    assert gap is not None
    return Line(text, "pointer", links, owners, gap.end())


def _opens_pointer(text: str, link: Link, names: Names) -> bool:
    bullet = _BULLET.match(text)
    lead = text[bullet.end() if bullet else 0 : link.start]
    if not lead.strip("*_ \t"):
        return bool(bullet) or link.label is not None
    if bullet and link.label is not None and _ORNAMENT.fullmatch(lead.replace("_", "")):
        return True  # a pin, a warning sign or a check box
    is_link = link.label is not None or text.lstrip().startswith("|")
    return bool(bullet) and is_link and link.id in names.ids and bool(_LABEL.fullmatch(lead))
