"""`atoms.jsonl` being changed in memory. A line that isn't changed keeps its very bytes."""

from collections.abc import Iterator, Sequence
from typing import Any

from loresift.entry import ACTIVE, Entry
from loresift.reason import Refusal
from loresift.sources import javascript
from loresift.sources.atoms.atom import Atom
from loresift.sources.atoms.atom_file import AtomFile, AtomReader, Line, split
from loresift.sources.atoms.layout import BOM
from loresift.storage.scrub import scrub, scrub_bytes

type Seat = tuple[str, int]
"""A cluster's id, and a position among its members."""


class _Row:
    """One line of the file. A flat one may come to hold several atoms, each on its own line."""

    def __init__(self, raw: bytes, line: Line, reader: AtomReader) -> None:
        self.raw, self.line, self.changed = raw, line, False
        self._reader = reader
        self._cluster: dict[str, Any] = {}
        self._members: list[tuple[Entry | None, Any]] | None = None

    @property
    def members(self) -> list[tuple[Entry | None, Any]]:
        """Each record with its entry, which is None where the plugin can't read it."""
        if self._members is None:
            self._members = []
            if self.line.entries or self.line.cluster:
                value = javascript.parse(javascript.trim(self.raw.decode(errors="replace")))
                if self.line.cluster:
                    self._cluster = value
                    self._members = [(self._reader.entry(atom), atom) for atom in value["atoms"]]
                else:
                    self._members = [(self.line.entries[0], value)]
        return self._members

    @property
    def entries(self) -> Sequence[Entry]:
        return [entry for entry, _ in self.members if entry] if self.changed else self.line.entries

    def positions(self, id: str) -> list[int]:
        return [at for at, (entry, _) in enumerate(self.members) if entry and entry.id == id]

    def render(self) -> list[bytes]:
        if not self.changed:
            return [self.raw]
        atoms = [atom for _, atom in self.members]
        values = [{**self._cluster, "atoms": atoms}] if self.line.cluster and atoms else atoms
        end = b"\r" * self.raw.endswith(b"\r")
        return [javascript.stringify(value).encode() + end for value in values]


class Rewrite:
    """A merge can leave several copies of an id, of which the last wins. All change together."""

    def __init__(self, file: AtomFile, reader: AtomReader) -> None:
        self._file, self._reader = file, reader
        raws = split(file.data)
        lines = file.lines or [Line()]
        self._rows = [_Row(raw, line, reader) for raw, line in zip(raws, lines, strict=True)]
        self._line_end = b"\r" * raws[0].endswith(b"\r")
        self._tail_rows: list[_Row] = []
        self._holders = self._index()

    def find(self, id: str) -> tuple[Entry, Atom, Seat | None] | None:
        """The copy that counts."""
        if not (rows := self._holders.get(id)):
            return None
        row = rows[-1]
        position = row.positions(id)[-1]
        entry, atom = row.members[position]
        assert entry is not None
        return entry, atom, (row.line.cluster, position) if row.line.cluster else None

    def entries(self) -> dict[str, Entry]:
        return {entry.id: entry for row in self._all_rows() for entry in row.entries}

    def check_editable(self, id: str) -> None:
        """Rewriting a line that isn't UTF-8 would destroy the text that a person can rescue."""
        for row in self._holders.get(id, ()):
            if "encoding" in row.line.flaws:
                line = self._rows.index(row) + 1
                raise Refusal("file.not-utf8", path=row.line.entries[0].path, line=line)

    def put(self, atom: Atom, *, after: str = "", seat: Seat | None = None) -> Entry:
        """Store an atom in place of its copies, else in `seat` or `after` an id, else last.

        Tombstones leave their cluster. No cluster is ever made: older plugins would erase it.
        """
        entry = self._reader.entry(atom)
        assert entry is not None
        home = self._home(seat) if entry.status == ACTIVE else None
        rows = self._holders.setdefault(entry.id, [])
        for row in rows.copy():
            stays = entry.status == ACTIVE if row.line.cluster else home is None
            if stays:
                for position in row.positions(entry.id):
                    row.members[position] = entry, atom
                row.changed = True
            else:
                self._take_out(entry.id, row)
        if not rows:
            neighbours = self._holders.get(after)
            if home and seat:
                row, position = home, seat[1]
            elif neighbours:
                row, position = neighbours[-1], neighbours[-1].positions(after)[-1] + 1
            else:
                row, position = _Row(self._line_end, Line(), self._reader), 0
                self._tail_rows.append(row)
            row.members.insert(position, (entry, atom))
            row.changed = True
            rows.append(row)
        return entry

    def delete(self, id: str) -> None:
        for row in self._holders.get(id, []).copy():
            self._take_out(id, row)

    def scrub(self, secrets: Sequence[str]) -> None:
        """Erase values from every line. An atom whose text changes gets a new id."""
        winners = filter(None, map(self.find, self._holders))
        live = [atom for entry, atom, _ in winners if entry.status == ACTIVE]
        for row in self._all_rows():
            if not row.members:
                row.raw = scrub_bytes(row.raw, secrets)
            for position, (_, atom) in enumerate(row.members):
                if (clean := self._scrubbed(atom, secrets)) is not atom:
                    row.members[position], row.changed = (self._reader.entry(clean), clean), True
        self._holders = self._index()
        # Texts that differed only in the secret are now one id, and a tombstone must not win it.
        for atom in live:
            if (clean := self._scrubbed(atom, secrets)) is not atom:
                self.put(clean)

    def render(self) -> bytes | None:
        data = self._file.data
        lines = [line for row in self._rows for line in row.render()]
        if added := [line for row in self._tail_rows for line in row.render()]:
            # This also ends a torn last line, so that it doesn't take the new one with it.
            lines = [*(lines[:-1] if lines[-1:] == [b""] else lines), *added, b""]
        bom = BOM if data and data.startswith(BOM) else b""
        return bom + b"\n".join(lines) or (None if data is None else b"")

    def _all_rows(self) -> Iterator[_Row]:
        yield from self._rows
        yield from self._tail_rows

    def _index(self) -> dict[str, list[_Row]]:
        holders: dict[str, list[_Row]] = {}
        for row in self._all_rows():
            for entry in row.entries:
                if row not in (rows := holders.setdefault(entry.id, []))[-1:]:
                    rows.append(row)
        return holders

    def _home(self, seat: Seat | None) -> _Row | None:
        rows = (row for row in self._rows if row.line.cluster == seat[0]) if seat else ()
        return next(iter(rows), None)

    def _take_out(self, id: str, row: _Row) -> None:
        for position in reversed(row.positions(id)):
            del row.members[position]
        row.changed = True
        self._holders[id].remove(row)

    def _scrubbed(self, atom: Any, secrets: Sequence[str]) -> Any:
        """The very same record, if it holds none of the secrets."""
        if (clean := scrub_value(atom, secrets)) == atom:
            return atom
        entry = self._reader.entry(clean)
        return {**clean, "id": entry.id} if entry else clean


def scrub_value(value: Any, secrets: Sequence[str]) -> Any:
    """Only inside strings, so that the JSON stays whole whatever a secret looks like."""
    if isinstance(value, dict):
        return {key: scrub_value(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [scrub_value(item, secrets) for item in value]
    if isinstance(value, str) and any(secret in value for secret in secrets):
        return scrub(value, secrets)
    return value
