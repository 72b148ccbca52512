"""PROJECT_MEMORY.md: rendering it, and finding in it the entries that the JSON lacks."""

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
        except OverflowError, ValueError:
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
    found = _without_old_versions(strays(bullets, items), bullets, items)
    return Page(header + "\n" if header else _HEADER, found, line_end(text))


def strays(bullets: Collection[Bullet], items: Collection[Item]) -> tuple[Bullet, ...]:
    if not bullets:
        return ()
    texts = set(map(_text, items))
    left = [bullet for bullet in bullets if bullet.text not in texts]
    known = {piece for text in texts for piece in _pieces(text)} if left else set()
    return tuple(bullet for bullet in left if _essence(bullet.text) not in known)


def _without_old_versions(
    found: tuple[Bullet, ...], bullets: Iterable[Bullet], items: Iterable[Item]
) -> tuple[Bullet, ...]:
    """An entry that was edited since the file was written keeps its time and, mostly, its title."""
    if not found:
        return found
    listed = {bullet.text for bullet in bullets}
    edited = {
        (_stamp(item["time"]), item["title"]): _text(item)
        for item in items
        if "title" in item and _text(item) not in listed
    }
    return tuple(
        bullet
        for bullet in found
        # What someone has typed below a bullet is kept.
        if bullet.text.startswith(edited.get((bullet.stamp, bullet.text.partition(_DASH)[0]), ""))
    )


def absent(text: str, items: Iterable[Item]) -> int:
    """How many of the entries the file lacks, or lists under another section."""
    listed = {(bullet.section, _essence(bullet.text)) for bullet in _split(text)[1]}
    return sum(
        listed.isdisjoint((item["section"], piece) for piece in _pieces(_text(item)))
        for item in items
    )


class Renderer:
    """Remembers each entry's bullet, so that only the first write to a large store is slow."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._labels = LANGUAGES[language].labels
        self._known: dict[str, tuple[Item, bytes]] = {}

    def render(self, page: Page, items: Iterable[Item]) -> bytes:
        lines: dict[str, list[bytes]] = {section: [] for section in SECTIONS}
        for stray in page.strays:
            lines[stray.section].append(self._line(stray.stamp, stray.section, stray.text))
        known = self._known
        for item in items:
            seen = known.get(item["id"])
            if seen is None or seen[0] is not item:
                line = self._line(_stamp(item["time"]), item["section"], _text(item))
                seen = known[item["id"]] = item, line
            lines[item["section"]].append(seen[1])
        parts = [page.header.encode()]
        for section, bullets in lines.items():
            if bullets:
                parts += f"\n## {heading(self.language, section)}\n\n".encode(), *bullets
        data = b"".join(parts) if len(parts) > 1 else f"{page.header}\n{_EMPTY}".encode()
        return data if page.line_end == "\n" else re.sub(b"\r?\n", b"\r\n", data)

    def _line(self, stamp: str, section: str, text: str) -> bytes:
        return _encode(f"- [{stamp}] [{self._labels[section]}] {text}\n")


def _stamp(milliseconds: float) -> str:
    return _STAMP.format(*time.localtime(min(max(milliseconds // 1000, 0), _LATEST_SECOND)))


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
