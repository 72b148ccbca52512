"""The ways in which a line of Markdown names a topic file."""

import posixpath
import re
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from unicodedata import normalize
lazy from urllib.parse import unquote

from msgspec import Struct

_REFERENCE = re.compile(
    r"\[\[(?P<wiki>[^\[\]\n|#]++)[^\[\]\n]*+\]\]"
    r"|\[(?P<label>(?:[^\[\]\\\n]|\\.|\[[^\[\]\n]*+\]){0,2000}+)\]"
    r"\((?P<target>(?:[^()\n]|\([^()\n]*+\)){1,2000}+)\)"
    r"|`(?P<code>[^`\n]++)`"
    r"|(?<![\w./~-])(?P<bare>[\w./~-]+?\.md)(?![A-Za-z0-9_/-])"
)
_TARGET = re.compile(r"""<?(.+?)\.md(?:#[^\s>]*)?>?(?:\s+["'].*)?""")
_URL = re.compile(r"[A-Za-z][\w+.-]+:")
_OUTSIDE = re.compile(r"\.\./|[/~]|[A-Za-z]:")


class Link(Struct, frozen=True, gc=False):
    id: str
    """The topic's id, or the one that it would have if its file existed."""
    start: int
    end: int
    label: str | None
    """None where the file is only named, bare or in backticks."""


def leads_outside(id: str) -> bool:
    return bool(_OUTSIDE.match(id))


class Names:
    """A store's topic ids, and the spellings that lead to them."""

    def __init__(self, folder: Path, ids: Collection[str]) -> None:
        self.ids = ids
        self._own_folder = "/".join(("", *folder.parts[-2:], ""))

    def links(self, text: str, start: int = 0, under: str = "") -> tuple[Link, ...]:
        """Links to Markdown files, and names of existing topics, in a file of folder `under`."""
        if ".md" not in text and "[[" not in text:
            return ()
        found = (self._link(match, under) for match in _REFERENCE.finditer(text, start))
        return tuple(link for link in found if link)

    def _link(self, match: re.Match[str], under: str) -> Link | None:
        start, end = match.span()
        if match["target"]:
            target = _TARGET.fullmatch(match["target"].strip())
            if target is None or _URL.match(target[1]):
                return None
            return Link(self._id(target[1], under), start, end, match["label"])
        name = match["wiki"] or match["code"] or match["bare"]
        if not (match["wiki"] or name.endswith(".md")):
            return None
        if (id := self._id(name.removesuffix(".md"), under)) in self.ids:
            return Link(id, start, end, match["wiki"])
        # Chinese puts no space between a word and a file's name.
        tail = re.split(r"[^ -~]", name)[-1]
        if match["bare"] and (id := self._id(tail.removesuffix(".md"), under)) in self.ids:
            return Link(id, end - len(tail), end, None)
        return None

    def _id(self, stem: str, under: str) -> str:
        if not under and stem in self.ids:
            return stem
        if "%" in stem:
            stem = unquote(stem)
        path = posixpath.normpath(posixpath.join(under, stem.replace("\\", "/")))
        if path in self.ids:
            return path
        path = f"/{path}".partition(self._own_folder)[2] or path
        return self._composed.get(normalize("NFC", path), path)

    @cached_property
    def _composed(self) -> dict[str, str]:
        return {normalize("NFC", id): id for id in self.ids if not id.isascii()}
