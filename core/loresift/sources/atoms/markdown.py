"""One Markdown document: its title, status and kind by the plugin's rules, and its sections."""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename, splitext

from loresift.entry import Entry
from loresift.reason import Refusal
from loresift.sources import front_matter
from loresift.sources.workspace import Heading, section_under

STATUSES = ("current", "accepted", "proposal", "deprecated", "history", "draft")
KINDS = ("spec", "guide", "decision", "proposal", "history", "readme", "reference")

_BY_FOLDER = (
    ({"proposal", "proposals"}, "proposal", "proposal"),
    ({"adr", "decision", "decisions"}, "accepted", "decision"),
    ({"history", "archive", "archived"}, "history", "history"),
)
_BY_NAME = {
    **dict.fromkeys(("agents", "claude", "contributing", "code_of_conduct"), ("current", "guide")),
    "readme": ("current", "readme"),
    "changelog": ("history", "history"),
}
_FENCE_OR_HEADING = re.compile(r"^ {0,3}(?:(`{3,}(?!.*`)|~{3,})|(#{1,6})[ \t])(.*)$", re.M)
_FLAT_LINE = re.compile(r"[\w.-]+[ \t]*:(?![ \t]*[|>][+-]?$)|[ \t]+- |[ \t]*#|$")


def to_document(text: str, name: str, *, store: str, path: str, time: int) -> Entry:
    """`extra` keeps what the checks need: `supersedes`, and the flaws of its front matter."""
    text, extra = text.removeprefix("\ufeff").replace("\r\n", "\n"), {}
    try:
        values, body = front_matter.read(text, path)
        if not front_matter.has_front_matter(text):
            extra["front_matter"] = "missing"
        elif not _is_flat(text):
            extra["front_matter"] = "unsupported"
    except Refusal as refusal:
        unclosed = refusal.reason.code == "front-matter.unclosed"
        values, body = {}, text
        extra["front_matter"] = "unclosed" if unclosed else "unsupported"
    chosen = dict(zip(("status", "kind"), _defaults(name), strict=True))
    for key, choices in (("status", STATUSES), ("kind", KINDS)):
        word = front_matter.word(values.get(key))
        if word.lower() in choices:
            chosen[key] = word.lower()
        elif word:
            extra[f"unknown_{key}"] = word
    if replaced := front_matter.items(values.get("supersedes")):
        extra["supersedes"] = "\n".join(replaced)
    return Entry(
        title=front_matter.text_of(values.get("title")) or _title(body) or basename(name),
        body=body,
        tags=tuple(front_matter.items(values.get("tags"))),
        refs=(name,),
        kind=chosen["kind"],
        status=chosen["status"],
        extra=extra,
        store=store,
        id=name,
        path=path,
        created=time,
        updated=time,
    )


def headings(body: str) -> Iterator[Heading]:
    """Those outside code fences."""
    fence, line, position = "", 0, 0
    for match in _FENCE_OR_HEADING.finditer(body):
        marks, hashes, rest = match[1], match[2], match[3].strip()
        if fence:
            fence = "" if marks and marks.startswith(fence) and not rest else fence
        elif marks:
            fence = marks
        elif title := _without_closing_hashes(rest):
            line, position = line + body.count("\n", position, match.start()), match.start()
            yield Heading(len(hashes), title, line)


def section_text(body: str, found: Sequence[Heading], wanted: str) -> str | None:
    """From the first heading equal to `wanted`, else containing it, to the next of its rank."""
    wanted = wanted.lstrip("# ").strip().lower()
    equal = (heading for heading in found if heading.title.lower() == wanted)
    containing = (heading for heading in found if wanted in heading.title.lower())
    first = next(equal, None) or next(containing, None)
    return section_under(first, found, body) if first else None


def _without_closing_hashes(text: str) -> str:
    bare = text.rstrip("#")
    return bare.rstrip() if not bare or bare[-1] in " \t" else text


def _title(body: str) -> str:
    first = ""
    for heading in headings(body):
        if heading.level == 1:
            return heading.title
        first = first or heading.title
    return first


def _defaults(name: str) -> tuple[str, str]:
    *folders, file = name.lower().split("/")
    for words, status, kind in _BY_FOLDER:
        if not words.isdisjoint(folders):
            return status, kind
    return _BY_NAME.get(splitext(file)[0], ("current", "spec"))


def _is_flat(text: str) -> bool:
    """The plugin reads only `key: value`, `[a, b]` and indented dash lists."""
    block, _ = front_matter.AsWritten().split(text)
    return all(_FLAT_LINE.match(line.rstrip()) for line in block.split("\n"))
