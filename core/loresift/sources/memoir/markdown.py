"""PROJECT_MEMORY.md: rendering it, and finding in it the entries that the JSON lacks."""

from __future__ import annotations

import re
import time
import unicodedata
from collections.abc import Collection, Iterable

from msgspec import Struct

from loresift.sources.lines import line_end
from loresift.sources.memoir.items import MAX_TITLE, SECTIONS, Item, normalize
from loresift.sources.memoir.languages import LANGUAGES, heading
from loresift.units import utf16_size, well_formed

_HEADER = """\
# Project memory

> Generated from the dsh-memoir store, and rewritten whenever that changes.
> It is here for people to read; agents get their memory from the store.
> To change an entry, use loresift or the plugin. Edits made here don't last.
"""
_EMPTY = "> This project has no memories yet.\n"
_DASH = " — "
_STAMP = "{:04}-{:02}-{:02} {:02}:{:02}"
_LATEST_SECOND = 32_500_000_000  # the year 2999, past which Windows has no local time

_SECTION_OF = {
    label: section for language in LANGUAGES.values() for section, label in language.labels.items()
}
_HEADINGS = "|".join(heading(language, section) for language in LANGUAGES for section in SECTIONS)
_BULLET = (
    rf"\n(?:## (?:{_HEADINGS})[ \t\r]*\n(?:\r?\n)*+)?"
    rf"- \[(\d{{4}}-\d\d-\d\d \d\d:\d\d)\] \[({'|'.join(_SECTION_OF)})\] ?"
)
_INVITATION = r"(?m)(^>.*\n)\s*\n>.*\s*\Z"


class Bullet(Struct, frozen=True):
    stamp: str
    section: str
    text: str

    def item(self, id: str) -> Item:
        """The entry that it stands for. Its first dash is taken to end a title."""
        title, _, content = self.text.partition(_DASH)
        if not content or "\n" in title or utf16_size(title) > MAX_TITLE:
            title, content = "", self.text
        raw = {"id": id, "section": self.section, "title": title, "content": content}
        return normalize(raw, self._time())

    def _time(self) -> int:
        year, month, day, hour, minute = map(int, re.split("[- :]", self.stamp))
        try:
            return int(time.mktime((year, month, day, hour, minute, 0, 0, 0, -1))) * 1000
        except (OverflowError, ValueError):
            return 0


class Page(Struct, frozen=True):
    """What a file holds besides the store's own entries."""

    header: str = _HEADER
    strays: tuple[Bullet, ...] = ()
    """Entries that are only here."""
    line_end: str = "\n"


def read(text: str, items: Collection[Item]) -> Page:
    """Entries are told by their text alone, as times and labels vary with the writer's machine."""
    header, bullets = _split(text)
    if not bullets:
        header = re.sub(_INVITATION, r"\1", header)
    header = header.rstrip().replace("\r\n", "\n")
    return Page(header + "\n" if header else _HEADER, strays(bullets, items), line_end(text))


def strays(bullets: Collection[Bullet], items: Collection[Item]) -> tuple[Bullet, ...]:
    if not bullets:
        return ()
    texts = set(map(_text, items))
    left = [bullet for bullet in bullets if bullet.text not in texts]
    known = {piece for text in texts for piece in _pieces(text)} if left else set()
    return tuple(bullet for bullet in left if _essence(bullet.text) not in known)


def absent(text: str, items: Iterable[Item]) -> int:
    """How many of the entries the file lacks, or lists under another section."""
    listed = {(bullet.section, _essence(bullet.text)) for bullet in _split(text)[1]}
    return sum((item["section"], _pieces(_text(item))[0]) not in listed for item in items)


def render(page: Page, items: Iterable[Item], language: str) -> bytes:
    labels = LANGUAGES[language].labels
    lines: dict[str, list[str]] = {section: [] for section in SECTIONS}
    for stray in page.strays:
        lines[stray.section].append(f"- [{stray.stamp}] [{labels[stray.section]}] {stray.text}\n")
    for item in items:
        section = item["section"]
        stamp = _STAMP.format(*time.localtime(min(max(item["time"] // 1000, 0), _LATEST_SECOND)))
        lines[section].append(f"- [{stamp}] [{labels[section]}] {_text(item)}\n")
    parts = [page.header]
    for section, bullets in lines.items():
        if bullets:
            parts += f"\n## {heading(language, section)}\n\n", *bullets
    if len(parts) == 1:
        parts += "\n", _EMPTY
    data = b"".join(map(_encode, parts))
    return data if page.line_end == "\n" else re.sub(b"\r?\n", b"\r\n", data)


def _encode(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        return well_formed(text).encode()


def _text(item: Item) -> str:
    return f"{item['title']}{_DASH}{item['content']}" if "title" in item else f"{item['content']}"


def _split(text: str) -> tuple[str, list[Bullet]]:
    """What comes before the first bullet, and the bullets. Each runs on until the next."""
    header, *parts = re.split(_BULLET, "\n" + text)
    bullets = [
        Bullet(stamp, _SECTION_OF[label], body.rstrip().replace("\r\n", "\n"))
        for stamp, label, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True)
    ]
    return header[1:], bullets


def _pieces(text: str) -> list[str]:
    """How an entry's text reads back: it may quote other bullets, or end in a heading."""
    if "\n" not in text:
        return [_essence(text)]
    first, bullets = _split(" " + text)
    last = bullets[-1].text if bullets else first
    beheaded = re.sub(rf"\n## (?:{_HEADINGS})\s*\Z", "", last)
    return [*map(_essence, (first, *(bullet.text for bullet in bullets), beheaded))]


def _essence(text: str) -> str:
    """The text without what git and editors change: line ends, spacing and composition."""
    return unicodedata.normalize("NFC", "".join(well_formed(text).split()))
