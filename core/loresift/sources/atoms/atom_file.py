"""Folding the lines of `atoms.jsonl` into entries, parsing each distinct line once."""

import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, field

from loresift.entry import Entry
from loresift.reason import Problem, Reason, Refusal, why
from loresift.sources import javascript
from loresift.sources.atoms.atom import to_entry
from loresift.sources.atoms.layout import BOM
from loresift.storage import cache, files

MAX_LINES = 200_000
_MOST_PROBLEMS = 200
_WORTH_CACHING = 256 << 10
_CLUSTER_ID = re.compile("cluster-[0-9a-f]{16}")
_CONFLICT = re.compile(r"(?:<{7}|={7}|>{7}|\|{7})(?:\s|$)")

type Flaw = Literal["json", "record", "conflict", "encoding", "newer"]


class Line(Struct, frozen=True, gc=False):
    entries: tuple[Entry, ...] = ()
    cluster: str | None = None
    flaws: tuple[Flaw, ...] = ()


class AtomFile(Struct, frozen=True):
    data: bytes | None = None
    lines: Sequence[Line] = ()
    """One for each of `split(data)`."""
    entries: Mapping[str, Entry] = field(default_factory=dict)
    """In store order, which breaks every tie."""
    problems: tuple[Problem, ...] = ()
    clustered: bool = False
    """Version 0.2 of the plugin has written it."""


def split(data: bytes | None) -> list[bytes]:
    return (data or b"").removeprefix(BOM).split(b"\n")


def is_cluster(value: Any) -> bool:
    return isinstance(value, dict) and value.get("type") == "cluster"


class AtomReader:
    def __init__(self, store: str, path: Path, cache_file: Path) -> None:
        self._store, self._path, self._cache_file = store, str(path), cache_file
        self._last = AtomFile()

    def read(self, data: bytes | None) -> AtomFile:
        """Raises `Refusal` if the file as a whole can't be read."""
        last = self._last
        if data == last.data:
            return last
        if data and data.count(b"\n") > MAX_LINES:
            raise Refusal("atoms.too-many-lines", path=self._path, limit=MAX_LINES)
        if data and last.data is None and len(data) > _WORTH_CACHING:
            lines = self._through_cache(data)
        else:
            known = dict(zip(split(last.data), last.lines, strict=False))
            lines = [known.get(raw) or self.parse(raw) for raw in split(data)]
        self._last = self._fold(data, lines)
        return self._last

    def entry(self, atom: object) -> Entry | None:
        return to_entry(atom, self._store, self._path)

    def parse(self, raw: bytes) -> Line:
        flaws: tuple[Flaw, ...] = ()
        try:
            text = raw.decode()
        except UnicodeDecodeError:
            text, flaws = raw.decode(errors="replace"), ("encoding",)
        if not (text := javascript.trim(text)):
            return Line()
        if text[0] != "{" or text[-1] != "}":
            return Line(flaws=("conflict" if _CONFLICT.match(text) else "json",))
        try:
            value = javascript.parse(text)
        except ValueError:
            return Line(flaws=("json",))
        if not is_cluster(value):
            return Line((entry,), None, flaws) if (entry := self.entry(value)) else _NO_RECORD
        if javascript.finite(value.get("schema")) != 1:
            return Line(flaws=("newer",))
        name, atoms = value.get("id"), value.get("atoms")
        if not (_CLUSTER_ID.fullmatch(str(name)) and atoms and isinstance(atoms, list)):
            return _NO_RECORD
        members = tuple(filter(None, map(self.entry, atoms)))
        return Line(members, name, flaws + _NO_RECORD.flaws * (len(atoms) - len(members)))

    def _through_cache(self, data: bytes) -> list[Line]:
        digest = sha256(data).digest() + self._path.encode(errors="surrogatepass")
        kept = cache.load(self._cache_file)
        if kept and kept[0] == digest:
            entries, lines, start = tuple(cache.unpack(kept[1])), [], 0
            for count, cluster, flaws in kept[2]:
                lines.append(Line(entries[start : (start := start + count)], cluster, flaws))
            return lines
        lines = list(map(self.parse, split(data)))
        rows = cache.pack(entry for line in lines for entry in line.entries)
        shapes = [(len(line.entries), line.cluster, line.flaws) for line in lines]
        cache.save(self._cache_file, (digest, rows, shapes))
        return lines

    def _fold(self, data: bytes | None, lines: list[Line]) -> AtomFile:
        entries = {entry.id: entry for line in lines for entry in line.entries}
        flaws = [(flaw, number) for number, line in enumerate(lines, 1) for flaw in line.flaws]
        for flaw, number in flaws:
            if flaw == "newer":
                raise Refusal.because(self._reason(flaw, number))
        if flaws and not entries:
            files.decode(data or b"", self._path)  # the likeliest cause, if it is the cause
            raise Refusal("atoms.no-readable-line", path=self._path, line=flaws[0][1])
        if before := self._last.entries:
            entries = {id: old if (old := before.get(id)) == e else e for id, e in entries.items()}
        problems = (
            Problem(self._path, self._reason(flaw, number), number)
            for flaw, number in flaws[:_MOST_PROBLEMS]
        )
        return AtomFile(data, lines, entries, tuple(problems), any(line.cluster for line in lines))

    def _reason(self, flaw: Flaw, line: int) -> Reason:
        match flaw:
            case "json":
                return why("atoms.bad-line", path=self._path, line=line)
            case "record":
                return why("atoms.bad-record", path=self._path, line=line)
            case "conflict":
                return why("file.merge-conflict", path=self._path, line=line)
            case "encoding":
                return why("file.not-utf8", path=self._path, line=line)
            case "newer":
                return why("atoms.newer", path=self._path, line=line)


_NO_RECORD = Line(flaws=("record",))
