"""Memoir's operations, on one bucket held in memory."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import astuple, replace

from loresift.change import Version
from loresift.entry import SUPERSEDED, Draft, Entry
from loresift.fields import split_list
from loresift.reason import Reason, Refusal, why
from loresift.sources.editor import Editor
from loresift.sources.javascript import integer, parse, stringify, trim
from loresift.sources.memoir.document import Bucket, derived_title
from loresift.sources.memoir.hot import MOST_WORK
from loresift.sources.memoir.items import (
    BODY,
    ID_DIGITS,
    LESSONS,
    LINKS,
    NOTE,
    WORK,
    Item,
    clean_list,
    normalize,
)
from loresift.sources.memoir.markdown import Bullet
from loresift.sources.memoir.order import Place, arranged
from loresift.sources.memoir.saving import Saving
from loresift.sources.memoir.snapshot import (
    IMPORT,
    MemoirSnapshot,
    stray_entry,
    successors,
    to_entry,
)
from loresift.storage.files import FileWrite
from loresift.storage.scrub import scrub, spellings
lazy from loresift.sources.memoir.source import MemoirSource

_KEYS = {"body": "content", "kind": "section"}
"""The plugin's names for fields, where they differ from ours."""
_ID = re.compile(f"[0-9a-f]{{{ID_DIGITS}}}")


class MemoirEditor(Editor[MemoirSnapshot]):
    """A version's `place` is a `Place`, None for a new entry, or a stray's whole bullet."""

    def __init__(self, source: MemoirSource, base: MemoirSnapshot, now: int) -> None:
        super().__init__(source, base, now)
        self._memoir = source
        self._changed: dict[str, Item | None] = {}
        self._returning: dict[str, Place] = {}
        self._strays = dict(base.strays)
        self._entries = dict(base.entries)
        self._later = successors(base.items)
        self._secrets: list[str] = []

    def version(self, id: str) -> Version | None:
        if item := self._item(id):
            place = self._returning.get(id) or self._place(id)
            return Version(self._entries[id], stringify({**item, "id": id}), place and list(place))
        if bullet := self._strays.get(id):
            return Version(self._entries[id], bullet.text, {"bullet": list(astuple(bullet))})
        return None

    def get(self, id: str) -> Entry | None:
        return self._entries.get(id)

    def entries(self) -> Iterable[Entry]:
        return self._entries.values()

    def add(self, draft: Draft) -> Entry:
        id, extra = self._free_id(draft.id), draft.extra
        raw = {
            "id": id,
            "section": draft.kind or LESSONS,
            "title": trim(draft.title),
            "content": _content(draft.body),
            "time": draft.created,
            "source": {"sessionId": draft.session, "turnId": integer(extra.get("turn"))},
            "importance": extra.get("importance"),
            "pinned": draft.pinned,
            "status": draft.status,
            "supersedes": _links(extra.get("supersedes"), id),
            "tags": draft.tags,
        }
        self._put(id, normalize(raw, self.now))
        if draft.created is None:  # an import brings the others' statuses with it
            self._mark_superseded(_links(extra.get("supersedes"), id))
        self._warn(self._entries[id], ["pinned"] * draft.pinned)
        return self._entries[id]

    def update(self, entry: Entry, fields: Mapping[str, Any]) -> Entry:
        item, undoing = self._own(entry), "updated" in fields
        values = {_KEYS.get(name, name): value for name, value in fields.items()}
        if "supersedes" in values:
            values["supersedes"] = _links(values["supersedes"], entry.id)
        if "title" in values and not undoing:
            values["title"] = trim(values["title"])
        if "content" in values and not undoing:
            values["content"] = _content(values["content"])
        self._put(entry.id, normalize({**item, **values}, self.now))
        if not undoing:
            self._mark_superseded(values.get("supersedes", ()))
            self._warn(self._entries[entry.id], [name for name in fields if fields[name]])
        return self._entries[entry.id]

    def act(self, entry: Entry, verb: str) -> Entry:
        if verb != IMPORT:
            return super().act(entry, verb)
        if bullet := self._strays.get(entry.id):
            BODY.check(entry.body)
            self._put(entry.id, bullet.item(entry.id))
        return self._entries[entry.id]

    def supersede(self, old: Entry, new: Entry) -> Entry:
        self._own(old)
        item = self._own(new)
        links = clean_list([*item.get("supersedes", ()), old.id])
        LINKS.check(links)
        self.touch(old.id)  # first, as history names a step by its first entry
        self._put(new.id, normalize({**item, "supersedes": links}, self.now))
        self._mark_superseded([old.id])
        return self._entries[old.id]

    def remove(self, entry: Entry) -> None:
        self._own(entry)
        self._put(entry.id, None)

    def restore(self, id: str, version: Version | None) -> None:
        if version is None:
            self._put(id, None)
        elif isinstance(version.place, dict):
            self._put(id, None)
            self._strays[id] = bullet = Bullet(*version.place["bullet"])
            self._entries[id] = stray_entry(id, bullet, self.source.key, version.entry.path)
        else:
            returns = version.place and not self._item(id)
            self._put(id, normalize(parse(version.raw), self.now))
            if returns:
                self._returning[id] = version.place[0], version.place[1]

    def redact(self, secrets: Sequence[str]) -> None:
        self._secrets += secrets
        forms = spellings(secrets)
        for id in list(self._entries):
            if (item := self._item(id)) and (clean := _scrubbed(item, forms)) != item:
                self._put(id, normalize(clean, self.now))

    def writes(self) -> Sequence[FileWrite]:
        if not (self._changed or self._secrets):
            return []
        saving = Saving(self._memoir, self.base.settings["language"], self._secrets)
        # Applied to what is on disk now, which a writer that takes no lock may have changed.
        returned = [bullet for id, bullet in self._strays.items() if id not in self.base.strays]
        writes = saving.writes(self._bucket(saving.bucket), returned)
        self.notes += saving.notes
        return writes

    def snapshot(self) -> MemoirSnapshot:
        bucket = self._bucket(self.base.bucket)
        entries = self._memoir.entries(bucket.items if bucket else {}, self._strays)
        return replace(self.base, entries=entries, exists=True, bucket=bucket, strays=self._strays)

    def _item(self, id: str) -> Item | None:
        return self._changed[id] if id in self._changed else self.base.items.get(id)

    def _own(self, entry: Entry) -> Item:
        if item := self._item(entry.id):
            return item
        raise Refusal("memoir.import-first", id=entry.id)

    def _put(self, id: str, item: Item | None) -> None:
        old = self._item(id)
        if item == old and id not in self._strays:
            return
        self.touch(id)
        self._strays.pop(id, None)
        self._changed[id] = item = item and {**item, "id": id}
        for target in old.get("supersedes", ()) if old else ():
            if self._later.get(target) == id:
                del self._later[target]
        if item:
            self._later |= successors({id: item})
            path = str(self.source.path)
            self._entries[id] = to_entry(id, item, self.source.key, path, self._later)
        else:
            self._entries.pop(id, None)

    def _mark_superseded(self, ids: Iterable[str]) -> None:
        for id in ids:
            if item := self._item(id):
                self._put(id, {**item, "status": SUPERSEDED})

    def _warn(self, entry: Entry, names: Sequence[str]) -> None:
        """Say so where a change that is meant to raise an entry can't."""
        note: Reason | None = None
        if {"pinned", "importance"} & {*names}:
            if entry.kind == NOTE:
                note = why("memoir.no-effect-on-note")
            elif entry.kind == WORK:
                note = why("memoir.no-effect-on-work", most=MOST_WORK)
        if note and note not in self.notes:
            self.notes.append(note)

    def _free_id(self, wanted: str | None) -> str:
        """Ids must be unique across projects, as the plugin's search index is keyed by them."""
        id = wanted or ""
        buckets = self._memoir.file.buckets().values() if _ID.fullmatch(id) else ()
        while not _ID.fullmatch(id) or id in self._entries or any(id in b.items for b in buckets):
            id = os.urandom(ID_DIGITS // 2).hex()
        return id

    @cached_property
    def _order(self) -> tuple[list[str], dict[str, int]]:
        ids = list(self.base.items)
        return ids, {id: index for index, id in enumerate(ids)}

    def _place(self, id: str) -> Place | None:
        if id not in self.base.items:
            return None
        ids, indexes = self._order
        return indexes[id], ids[indexes[id] - 1] if indexes[id] else None

    def _bucket(self, old: Bucket | None) -> Bucket | None:
        """`old` with this edit's changes."""
        if not self._changed:
            return old
        items = arranged(old.items if old else {}, self._changed, self._returning)
        if old:
            return replace(old, updated=self.now, items=items)
        title = derived_title(self._memoir.project_key)
        return Bucket(self.source.project, title, self.now, items)


def _content(body: str) -> str:
    if content := trim(body):
        return content
    raise Refusal("field.empty", field="body")


def _links(typed: str | None, own_id: str) -> tuple[str, ...]:
    links = tuple(id for id in clean_list(split_list(typed or "")) if id != own_id)
    LINKS.check(links)
    return links


def _scrubbed(item: Item, forms: Sequence[str]) -> Item:
    texts = (item.get("title", ""), item["content"], *item.get("tags", ()))
    if not any(form in text for text in texts for form in forms):
        return item
    title, content, *tags = (scrub(text, forms) for text in texts)
    return {**item, "title": title, "content": content, "tags": tags}
