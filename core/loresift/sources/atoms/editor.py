"""The operations on atoms, by the plugin's rules: tombstones, ids from text, a ceiling."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from loresift.change import Delta, Version
from loresift.entry import ACTIVE, Draft, Entry
from loresift.reason import Reason, Refusal, why
from loresift.sources import javascript
from loresift.sources.atoms import capacity
from loresift.sources.atoms.atom import (
    FORGOTTEN,
    RULE,
    Atom,
    atom_id,
    clean_list,
    new_atom,
    reinforced,
)
from loresift.sources.atoms.gate import rule_slots
from loresift.sources.atoms.layout import LOCK_NAME, render_document
from loresift.sources.atoms.rewrite import Rewrite, scrub_value
from loresift.sources.atoms.snapshot import AtomsSnapshot
from loresift.sources.editor import Editor
from loresift.storage.files import FileWrite
from loresift.storage.scrub import scrub_bytes
from loresift.units import iso
lazy from loresift.sources.atoms.source import AtomsSource


class AtomsEditor(Editor[AtomsSnapshot]):
    def __init__(self, source: AtomsSource, base: AtomsSnapshot, now: int) -> None:
        super().__init__(source, base, now)
        self._layout, self._reader = source.layout, source.reader
        self._file = Rewrite(base.file, source.reader)
        self._entries = dict(base.entries)
        self._live = {atom.id for atom in base.live}
        self._live_before = len(self._live)
        self._rules = {atom.id for atom in base.live if atom.pinned}
        self._other_files: list[FileWrite] = []

    def version(self, id: str) -> Version | None:
        if not (found := self._file.find(id)):
            return None
        entry, atom, seat = found
        return Version(entry, javascript.stringify(atom), seat and list(seat))

    def get(self, id: str) -> Entry | None:
        return self._entries.get(id)

    def entries(self) -> Iterable[Entry]:
        return self._entries.values()

    def add(self, draft: Draft) -> Entry:
        return self._remember(draft, freed=None)

    def add_successor(self, draft: Draft, old: Entry) -> Entry:
        self._file.check_editable(old.id)
        new = self._remember(draft, freed=old)
        if new.id != old.id and new.status == ACTIVE:
            self.remove(old)
        return new

    def update(self, entry: Entry, fields: Mapping[str, Any]) -> Entry:
        undoing = "updated" in fields
        stored = self._atom(entry.id)
        atom = stored | self._stored_values(entry, fields)
        new = self._reader.entry(atom)
        if new is None:
            raise Refusal("field.empty", field="body")
        if new == entry:
            return entry
        if not undoing:
            if entry.status != ACTIVE:
                self._check_room(new)
            if _is_lowered(entry, new):
                self._note(why("atoms.lowering-may-not-last"))
        return self._put(atom) if new.id == entry.id else self._reword(entry, atom, new)

    def remove(self, entry: Entry) -> None:
        self.update(entry, {"status": FORGOTTEN})

    def restore(self, id: str, version: Version | None) -> None:
        self._file.check_editable(id)
        self.touch(id)
        if version:
            self._count(self._file.put(javascript.parse(version.raw), seat=version.place))
        else:
            self._file.delete(id)
            self._entries.pop(id, None)
            self._live.discard(id)
            self._rules.discard(id)

    def revert(self, delta: Delta) -> None:
        """Only an undo can pass the cap, and its next delta may free the place again."""
        super().revert(delta)
        warning = why("atoms.now-over-cap", limit=capacity.MAX_LIVE)
        self.notes = [note for note in self.notes if note != warning]
        if self._live_before <= capacity.MAX_LIVE < len(self._live):
            self.notes.append(warning)

    def redact(self, secrets: Sequence[str]) -> None:
        self._file.scrub(secrets)
        self._entries = self._file.entries()
        self._live = {id for id, atom in self._entries.items() if atom.status == ACTIVE}
        for path in self._layout.listing():
            if path != self._layout.atoms and not path.name.startswith(LOCK_NAME):
                with contextlib.suppress(Refusal):  # a file that we may not read stays unread
                    before = self._layout.read(path)
                    after = before and _without(secrets, before, path.suffix == ".json")
                    self._other_files.append(self._layout.write(path, before, after))

    def writes(self) -> Sequence[FileWrite]:
        before, after = self.base.file.data, self._file.render()
        atoms = self._layout.write(self._layout.atoms, before, after, shared=True)
        return [atoms, *self._other_files]

    def snapshot(self) -> AtomsSnapshot:
        return replace(self.base, entries=self._file.entries(), exists=True)

    def _remember(self, draft: Draft, freed: Entry | None) -> Entry:
        atom = new_atom(draft, self.now)
        if known := self.get(atom["id"]):
            entry = self._put(reinforced(self._atom(known.id), known, atom))
            if entry.status == ACTIVE:
                self._note(why("atoms.reinforced", id=entry.id, seen=entry.extra["seen"]))
            else:
                self._note(why("atoms.stays-forgotten", id=entry.id))
            return entry
        if not (freed and freed.status == ACTIVE):
            self._check_room(self._reader.entry(atom))
        return self._put(atom)

    def _stored_values(self, entry: Entry, fields: Mapping[str, Any]) -> Atom:
        values: Atom = {}
        for name, value in fields.items():
            if value == entry.value(name):
                continue
            match name:
                case "body":
                    values["text"] = javascript.squeeze(value)
                case "kind":
                    # Where `standing` isn't stored it follows the kind, which an edit must not.
                    values |= {"kind": value, "standing": fields.get("pinned", entry.pinned)}
                case "tags" | "refs":
                    values["files" if name == "refs" else name] = list(clean_list(value))
                case "pinned":
                    values["standing"] = value
                case "status":
                    values["forgotten"] = value == FORGOTTEN
                case "updated":
                    values["updatedAt"] = iso(value)
                case "weight":
                    values[name] = value
                case "confidence":
                    values[name] = javascript.round_half_up(value * 100) / 100
        # The date decides rank and retention, so only forgetting and rewording move it.
        if values.get("forgotten") and "updated" not in fields:
            values["updatedAt"] = iso(self.now)
        return values

    def _reword(self, old: Entry, atom: Atom, new: Entry) -> Entry:
        """Another text or kind is another id. The old one must stay, or extraction re-adds it."""
        if (twin := self.get(new.id)) and twin.status == ACTIVE:
            raise Refusal("entry.duplicate", twin, id=twin.id, label=twin.label)
        self._file.check_editable(old.id)
        self._file.check_editable(new.id)
        self.touch(new.id)  # first, as history names a step by its first entry
        self.touch(old.id)
        atom |= {"id": atom_id(new.kind, new.body), "updatedAt": iso(self.now)}
        self._live.discard(old.id)
        self._rules.discard(old.id)
        new = self._put(atom, after=old.id if new.status == ACTIVE else "")
        self.remove(old)
        return new

    def _atom(self, id: str) -> Atom:
        found = self._file.find(id)
        assert found is not None
        return found[1]

    def _put(self, atom: Atom, after: str = "") -> Entry:
        entry = self._reader.entry(atom)
        assert entry is not None
        self._file.check_editable(entry.id)
        self.touch(entry.id)
        return self._count(self._file.put(atom, after=after))

    def _count(self, entry: Entry) -> Entry:
        id = entry.id
        self._entries[id] = entry
        if entry.status != ACTIVE:
            self._live.discard(id)
        else:
            self._live.add(id)
        if entry.status != ACTIVE or not entry.pinned:
            self._rules.discard(id)
        elif id not in self._rules:
            self._rules.add(id)
            if len(self._rules) > (slots := rule_slots(self.base.settings["recallLimit"])):
                self._note(why("atoms.rules-compete", slots=slots))
        return entry

    def _check_room(self, new: Entry | None) -> None:
        if new and new.status == ACTIVE and len(self._live) >= capacity.MAX_LIVE:
            live = [atom for atom in self._entries.values() if atom.status == ACTIVE]
            lost = capacity.erasing_order([*live, new], self.now)[len(live) - capacity.MAX_LIVE]
            limit = capacity.MAX_LIVE
            if lost is new:
                raise Refusal("atoms.full-for-itself", limit=limit)
            raise Refusal("atoms.full", lost, id=lost.id, label=lost.label, limit=limit)

    def _note(self, note: Reason) -> None:
        if note not in self.notes[-8:]:
            self.notes.append(note)


def _is_lowered(old: Entry, new: Entry) -> bool:
    unpinned_rule = old.pinned and not new.pinned and new.kind == RULE
    return unpinned_rule or any(new.extra[n] < old.extra[n] for n in ("weight", "confidence"))


def _without(secrets: Sequence[str], data: bytes, is_document: bool) -> bytes:
    clean = scrub_bytes(data, secrets)
    if is_document and clean != data:
        with contextlib.suppress(ValueError):
            value = javascript.parse(data.decode("utf-8-sig"))
            return render_document(scrub_value(value, secrets))
    return clean
