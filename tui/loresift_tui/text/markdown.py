"""A memory's body as paragraphs. Nothing in it is hidden: HTML, targets and escapes stay text."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

lazy from markdown_it import MarkdownIt
lazy from markdown_it.token import Token

from loresift_tui.safe_text import shown
from loresift_tui.text.spans import BLANK, Para, Span, para

_LONGEST = 20_000
"""A longer text is shown plain, a piece at a time, so that the cursor never waits for it."""
_DEEPEST = 40
_MARKUP = re.compile(r"[`*\n]|\]\(|^(?:[-+#>]|\d+[.)])")
_LANGUAGE = re.compile(r"[a-z0-9+#]{0,10}")
"""All that may go unshown after a code fence's opening."""
_HARD_WRAPPED = 60
_INKS = {"strong": "strong", "em": "italic", "link": "link"}


def plain(text: str, ink: str = "") -> Iterator[Para]:
    """Any text as it is, line by line."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _LONGEST, start + 2 * _LONGEST)
        piece = text[start : end if end > 0 else start + 2 * _LONGEST]
        start += len(piece) + (end > 0)
        yield from (para(line, ink) for line in shown(piece).split("\n"))


def markdown(text: str) -> Iterator[Para]:
    if len(text) > _LONGEST or not _MARKUP.search(text):
        return plain(text)
    tokens = _parser().parse(shown(text))
    # The parser drops what is nested past its limit.
    return plain(text) if any(t.level >= _DEEPEST for t in tokens) else _blocks(tokens)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _DEEPEST + 2})
    parser.normalizeLink = str  # type: ignore[method-assign,assignment]
    return parser.disable(["escape", "entity", "reference", "image", "autolink", "lheading"])


def _blocks(tokens: Sequence[Token]) -> Iterator[Para]:
    hang: list[Span] = []
    lead: list[Span] = []
    ink, gap = "", False
    for token in tokens:
        if gap and token.nesting >= 0 and token.type != "inline":
            yield BLANK
            gap = False
        match token.type:
            case "list_item_open":
                bullet = f"{token.info}{token.markup} " if token.info else "• "
                lead, hang = [*lead, (bullet, "muted")], [*hang, (" " * len(bullet), "")]
            case "blockquote_open":
                lead, hang = [*lead, ("│ ", "faint")], [*hang, ("│ ", "faint")]
            case "list_item_close" | "blockquote_close":
                lead = hang = hang[:-1]
            case "heading_open":
                ink = "heading"
            case "inline":
                yield Para(list(_inline(token, ink)), lead, hang)
                lead, ink = hang, ""
            case "fence" | "code_block":
                gutter = ("▏ ", "faint")
                code = [(token.content.rstrip("\n"), "code")]
                label = [(token.info + "\n", "faint")] * (not _LANGUAGE.fullmatch(token.info))
                yield Para([*label, *code], [*lead, gutter], [*hang, gutter])
                lead = hang
            case "hr":
                yield Para([("───", "faint")], lead, hang)
        gap |= token.level == 0 and token.nesting <= 0


def _inline(parent: Token, ink: str) -> Iterator[Span]:
    inks, lines, target = [ink], iter(parent.content.split("\n")), ""
    for token in parent.children or ():
        kind = token.type.rpartition("_")[0]
        if token.markup.startswith("_"):  # `__init__` is a name here far more often than bold
            yield token.markup, " ".join(inks)
        elif kind in _INKS and token.nesting > 0:
            inks.append(_INKS[kind])
            if kind == "link":
                target = " ".join(map(str, token.attrs.values()))
        elif kind in _INKS:
            inks.pop()
            if kind == "link":
                yield f" ({target})", "faint"
        elif token.type == "code_inline":
            yield token.content, " ".join([*inks, "code"])
        elif token.type in ("softbreak", "hardbreak"):
            line = next(lines, "").rstrip()
            flows = len(line) >= _HARD_WRAPPED and line[-1] not in ".:|!?。：；"
            yield (" " if flows and token.type == "softbreak" else "\n"), ""
        else:
            yield token.content, " ".join(inks)
