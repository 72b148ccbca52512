"""Lore's operations, on files held in memory."""

import os
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from loresift.change import RESTORE, Delta, Version
from loresift.entry import ACTIVE, SUPERSEDED, Draft, Entry
from loresift.reason import Refusal, why
from loresift.sources import front_matter
from loresift.sources.editor import Editor
from loresift.sources.lines import clean_body, first_line, title_follows
from loresift.sources.lore import entry_file
from loresift.sources.lore.snapshot import ID, STALE, LoreSnapshot, by_id, rank
from loresift.sources.markdown_files import was_read
from loresift.storage import files
from loresift.storage.files import FileWrite
from loresift.storage.scrub import is_named_after, scrub, scrub_bytes
from loresift.units import well_formed
lazy from loresift.sources.lore.source import LoreSource

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


class _Place(Struct):
    name: str
    mode: int | None = None
    mtime_ns: int | None = None
    """Only for a file without times of its own, whose entry is dated by it."""


class LoreEditor(Editor[LoreSnapshot]):
    def __init__(self, source: LoreSource, base: LoreSnapshot, now: int) -> None:
        super().__init__(source, base, now)
        self._lore = source
        self._versions: dict[str, Version | None] = {}
        self._on_disk: dict[str, bytes | None] = {}
        self._wanted: dict[str, tuple[bytes | None, _Place]] = {}
        self._changed: dict[str, Entry | None] = {}
        self._redacting = False

    def version(self, id: str) -> Version | None:
        if id not in self._versions:
            known = self.base.entries.get(id)
            self._versions[id] = self._read(os.path.basename(known.path), id) if known else None
        return self._versions[id]

    def entries(self) -> Iterable[Entry]:
        if not self._changed:
            return self.base.entries.values()
        return [entry for entry in {**self.base.entries, **self._changed}.values() if entry]

    def add(self, draft: Draft) -> Entry:
        title = self._lore.adapt(draft).title
        id = self._free_id(draft.id, title)
        successor = draft.superseded_by if ID.fullmatch(draft.superseded_by or "") else None
        superseded = draft.status == SUPERSEDED
        created = self.now if draft.created is None else draft.created
        entry = Entry(
            id=id,
            title=title,
            body=clean_body(draft.body),
            tags=entry_file.clean_tags(draft.tags),
            refs=self._refs(draft.refs),
            status=STALE if superseded and not successor else draft.status,
            superseded_by=successor if superseded else None,
            pinned=draft.pinned,
            origin="auto" if draft.origin == "auto" else "tool",
            created=created,
            updated=created if draft.updated is None else draft.updated,
            session=draft.session,
            extra=draft.extra,
        )
        return self._put(id, entry_file.render(entry), _Place(entry_file.file_name(title, id)))

    def update(self, entry: Entry, fields: Mapping[str, Any]) -> Entry:
        values = self._cleaned(entry, fields)
        changed = {name: value for name, value in values.items() if value != entry.value(name)}
        if not changed:
            return entry
        # Tidying tags and refs must not push an entry into the context.
        if "updated" not in fields and changed.keys() - {"tags", "refs"}:
            changed["updated"] = self.now
        version = self.version(entry.id)
        assert version is not None
        return self._put(entry.id, entry_file.edit(version.raw, changed), _Place(*version.place))

    def supersede(self, old: Entry, new: Entry) -> Entry:
        return self.update(old, {"status": SUPERSEDED, "superseded_by": new.id})

    def remove(self, entry: Entry) -> None:
        self.restore(entry.id, None)

    def restore(self, id: str, version: Version | None) -> None:
        current = self.version(id)
        if version:
            place = replace(_Place(*(current or version).place), mtime_ns=version.place[2])
            if current is None and self._content(place.name) is not None:
                raise Refusal("undo.changed-since", label=version.entry.label)
            self._put(id, version.raw, place)
        elif current:
            self.touch(id)
            self._wanted[current.place[0]] = None, _Place(*current.place)
            self._versions[id] = self._changed[id] = None

    def revert(self, delta: Delta) -> None:
        if delta.before and not delta.after and self._content(delta.before.place[0]) is None:
            self._versions[delta.id] = None  # another file with this id is not this entry
        super().revert(delta)

    def redact(self, secrets: Sequence[str]) -> None:
        self._redacting = self.base.exists
        for entry in list(self.entries()):
            version = self.version(entry.id)
            clean = scrub(version.raw, secrets) if version else ""
            if version and (clean != version.raw or is_named_after(entry, secrets)):
                self._put(entry.id, clean, self._renamed(_Place(*version.place), entry, secrets))
        for problem in self.base.problems:
            name = os.path.basename(problem.path)
            # Files that don't parse can hold it too; those that we may not read stay unread.
            if was_read(problem, "lore."):
                self._wanted[name] = scrub_bytes(self._content(name) or b"", secrets), _Place(name)

    def writes(self) -> Sequence[FileWrite]:
        writes = [
            FileWrite(
                self._lore.entries_dir / name,
                self._on_disk.get(name),
                content,
                place.mode,
                place.mtime_ns,
                f"{name}.{_base36(os.getpid())}{secrets.token_hex(4)}.tmp",
            )
            for name, (content, place) in self._wanted.items()
        ]
        return [*writes, *self._index()] if writes or self._redacting else []

    def snapshot(self) -> LoreSnapshot:
        return replace(self.base, entries=by_id(sorted(self.entries(), key=rank))[0], exists=True)

    def act(self, entry: Entry, verb: str) -> Entry:
        if verb == RESTORE and entry.superseded_by:
            self.notes.append(why("lore.successor-stays", id=entry.superseded_by))
        return super().act(entry, verb)

    def _cleaned(self, entry: Entry, fields: Mapping[str, Any]) -> dict[str, Any]:
        cleaners: dict[str, Callable[[Any], Any]] = {
            "title": str.strip,
            "body": clean_body,
            "tags": entry_file.clean_tags,
            "refs": self._refs,
        }
        values: dict[str, Any] = dict(fields)
        for name in values.keys() & cleaners.keys():
            values[name] = cleaners[name](values[name])
        if values.get("title") == "" or title_follows(entry, values):
            values["title"] = first_line(values.get("body", entry.body))
        if values.get("status", entry.status) != SUPERSEDED:
            values["superseded_by"] = None
        elif entry.status != SUPERSEDED and not {"superseded_by", "updated"} & values.keys():
            raise Refusal("lore.needs-successor", choices=(ACTIVE, STALE))
        return values

    def _refs(self, refs: Sequence[str]) -> tuple[str, ...]:
        kept = entry_file.clean_refs(refs)
        if dropped := [ref for ref in refs if ref.strip() and ref.strip() not in kept]:
            self.notes.append(why("lore.refs-dropped", refs=dropped))
        return kept

    def _renamed(self, place: _Place, entry: Entry, secrets: Sequence[str]) -> _Place:
        """A file is named after its title, which may have held the secret."""
        title = scrub(entry.title, secrets)
        name = entry_file.file_name(title, entry.id)
        if name == place.name or (title == entry.title and not is_named_after(entry, secrets)):
            return place
        self._wanted[place.name] = None, place
        self._wanted = {name: (None, place), **self._wanted}  # written before the old one goes
        return replace(place, name=name)

    def _free_id(self, wanted: str | None, title: str) -> str:
        id = wanted or ""
        while (
            not ID.fullmatch(id)
            or self.version(id)
            or os.path.lexists(self._lore.folder.path(entry_file.file_name(title, id)))
            or any(problem.path.endswith(f"--{id}.md") for problem in self.base.problems)
        ):
            id = "".join(secrets.choice(_DIGITS) for _ in range(6))
        return id

    def _content(self, name: str) -> bytes | None:
        if name not in self._on_disk:
            self._on_disk[name] = files.read_bytes(self._lore.folder.path(name))
        return self._wanted[name][0] if name in self._wanted else self._on_disk[name]

    def _read(self, name: str, id: str) -> Version | None:
        path = self._lore.folder.path(name)
        if (found := files.read_with_status(path)) is None:
            return None
        data, status = found
        self._on_disk[name] = data
        text = files.decode(data, path)
        version = self._parsed(text, _Place(name, status.st_mode & 0o777, status.st_mtime_ns))
        return version if version.entry.id == id else None

    def _parsed(self, text: str, place: _Place) -> Version:
        path = self._lore.folder.path(place.name)
        file_time = self.now if place.mtime_ns is None else place.mtime_ns // 1_000_000
        entry = entry_file.parse(text, path, self.source.key, file_time)
        dated_by_file = file_time in (entry.created, entry.updated) and not all(
            front_matter.read(text, path)[0].get(key) for key in ("created", "updated")
        )
        return Version(
            entry, text, [place.name, place.mode, place.mtime_ns if dated_by_file else None]
        )

    def _put(self, id: str, text: str, place: _Place) -> Entry:
        version = self._parsed(well_formed(text), place)
        data, limit = version.raw.encode(), files.MAX_NOTE_BYTES
        if len(data) > limit:
            raise Refusal("file.too-large", path=version.entry.path, size=len(data), limit=limit)
        self.touch(id)
        self._wanted[place.name] = data, _Place(*version.place)
        self._versions[id], self._changed[id] = version, version.entry
        return version.entry

    def _index(self) -> list[FileWrite]:
        try:
            path, before = self._lore.read_index()
        except Refusal as refusal:
            self.notes.append(refusal.reason)
            return []
        render = self._lore.index.render
        # An index that was up to date comes back by itself when the entries do.
        shared = before != render(self.base.entries.values())
        after = render(self.snapshot().entries.values())
        return [FileWrite(path, before, after, shared=shared, derived=True)]


def _base36(number: int) -> str:
    return (_base36(number // 36) if number >= 36 else "") + _DIGITS[number % 36]
