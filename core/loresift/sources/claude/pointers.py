"""The text of a topic's line in the index: making one, and changing part of one."""

import re

from loresift.sources.claude.index import SEPARATORS, Line
from loresift.sources.claude.links import Link
from loresift.sources.lines import shorten

_HOOK_LENGTH = 150
_AFTER = re.compile(rf"(?:{SEPARATORS}|and\b|[—–:]|-(?=\s))*+")
_MARKUP = re.compile(r"^[-*+] |\[([^\[\]]*+)\]\([^()]*\.md\)")
_OWN_HOOK = re.compile(r"\s*[—–:-].*[;；|·]\s*")


def pointer(id: str, label: str, hook: str) -> str:
    label = re.sub(r"[\[\]\\]", r"\\\g<0>", one_line(label))
    target = re.sub(r"[\x00-\x20%()<>#:\\]", lambda found: f"%{ord(found[0]):02X}", id)
    return f"- [{label}]({target}.md)" + (f" — {hook}" if hook else "")


def one_line(text: str) -> str:
    return " ".join(line.strip() for line in text.split("\n")).strip()


def summary(text: str) -> str:
    """A hook made from a longer text. Its links would lead elsewhere from the index."""
    return shorten(_MARKUP.sub(r"\1", one_line(text)), _HOOK_LENGTH)


def with_hook(line: Line, hook: str) -> str:
    text = line.text.rstrip("\r\n")
    link_end = line.links[0].end
    head, gap = text[:link_end], text[link_end : line.hook_at]
    if line.in_table:
        return f"{head} | {hook} |"
    emphasis = gap[: len(gap) - len(gap.lstrip("*_"))]
    if not hook:
        return head + emphasis
    has_dash = gap[len(emphasis) :].strip()
    return head + (gap.rstrip() + " " if has_dash else f"{emphasis} — ") + hook


def is_only_about(line: Line, id: str) -> bool:
    """Whether the line can go, or move, with this topic, and take no other's link along."""
    return line.kind == "pointer" and all(link.id == id for link in line.links)


def without(line: Line, link: Link) -> str:
    """The line less one link. In a sentence, the link's words stay."""
    text = line.text.rstrip("\r\n")
    head, tail = text[: link.start], text[link.end :]
    position = line.links.index(link)
    if line.kind != "pointer":
        return head + (link.label or "").replace(".md", "") + tail
    if position + 1 < len(line.links):
        following = line.links[position + 1].start
        gap = text[link.end : following]
        if position + 1 < line.owners or _OWN_HOOK.fullmatch(gap):
            return head + text[following:]
    if position == 0:
        separator = _AFTER.match(tail)
        return head + tail[separator.end() if separator else 0 :]
    previous = line.links[position - 1].end
    if position < line.owners:
        return text[:previous] + tail
    if position + 1 == len(line.links) and _OWN_HOOK.fullmatch(text, previous, link.start):
        return head.rstrip()[:-1].rstrip()
    return head.rstrip() + tail
