"""Claude Code's operations, on topic files and an index held in memory."""

import contextlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from loresift.change import PIN, PROMOTE, RESTORE, RETIRE, UNPIN, Delta, Version
from loresift.entry import ACTIVE, Draft, Entry
from loresift.reason import Reason, Refusal, why
from loresift.sources.claude import listing, pointers, redaction, topic_file, versions
from loresift.sources.claude.index import Line
from loresift.sources.claude.injection import Cut
from loresift.sources.claude.ledger import Ledger
from loresift.sources.claude.links import Names
from loresift.sources.claude.notes import Note, note_id
from loresift.sources.claude.sections import Section
from loresift.sources.claude.sheet import Row, Sheet
from loresift.sources.claude.snapshot import ClaudeSnapshot, join
from loresift.sources.claude.source import EXTRACT, ClaudeSource, is_note
from loresift.sources.claude.topics import Topic, Topics
from loresift.sources.claude.versions import DEAD_LINK, Place
from loresift.sources.editor import Editor
from loresift.sources.lines import clean_body, first_line, title_follows
from loresift.storage.files import FileWrite
from loresift.units import well_formed
lazy from loresift.sources.claude.yaml_faults import requoted

REQUOTE = "requote"
"""The verb that rewrites front matter so that YAML reads it as it was meant."""


class ClaudeEditor(Editor[ClaudeSnapshot]):
    def __init__(self, source: ClaudeSource, base: ClaudeSnapshot, now: int) -> None:
        super().__init__(source, base, now)
        self._claude = source
        self._topics = Topics(source, base.topics, now)
        names = Names(source.path, self._topics.entries)
        self._sheet = Sheet(base.index.text or "", base.index.lines, names)
        self._ledger = Ledger(self.version)
        self._notes: dict[str, Version | None] = {}
        self._heads: dict[str, Row] = {}
        self._changed: dict[str, Entry | None] = {}
        self._other_writes: list[FileWrite] = []

    def version(self, id: str) -> Version | None:
        if id in self._notes:
            return self._notes[id]
        if id in self.base.index.notes:
            return versions.of_note(self.base.entries[id])
        if topic := self._topics.get(id):
            return versions.of_topic(topic, self._lines(id))
        if id.startswith(DEAD_LINK) and (lines := self._lines(id.removeprefix(DEAD_LINK))):
            return versions.of_dead_link(id, lines, self._claude)
        return None

    def entries(self) -> Iterable[Entry]:
        if not self._changed:
            return self.base.entries.values()
        return [entry for entry in {**self.base.entries, **self._changed}.values() if entry]

    def add(self, draft: Draft) -> Entry:
        draft = replace(draft, title=pointers.one_line(draft.title), body=clean_body(draft.body))
        name = pointers.one_line(draft.extra.get("name") or "")
        id = self._topics.free_id(draft.id, name or draft.title)
        with self._changing(id):
            self._create(id, draft, name)
            if draft.status == ACTIVE:
                self._list(id, draft.extra.get("hook") or None, first=draft.pinned)
        return self._entry(id)

    def update(self, entry: Entry, fields: Mapping[str, Any]) -> Entry:
        cleaned = {name: _clean(name, value) for name, value in fields.items()}
        changed = {name: value for name, value in cleaned.items() if value != entry.value(name)}
        if not changed.keys() - {"updated"}:
            return entry
        if is_note(entry):
            return self._rewrite_note(entry, changed)
        if title_follows(entry, cleaned) and first_line(cleaned["body"]) != entry.title:
            changed["title"] = first_line(cleaned["body"])
            if entry.extra["hook"] == pointers.summary(entry.title):
                changed.setdefault("hook", pointers.summary(changed["title"]))
        id, hook = entry.id, changed.pop("hook", None)
        with self._changing(id, index=hook is not None):
            if hook is not None:
                listing.set_hook(self._sheet, id, hook, self._pointer(id, hook))
            if changed.keys() - {"updated"}:
                stamped = {**changed, "updated": fields.get("updated", self.now)}
                self._topics.put(id, topic_file.edit(self._topic(id).text, stamped))
        if "title" in changed and hook is None and "updated" not in fields and self._lines(id):
            self._tell(why("claude.hook-stays"))
        return self._entry(id)

    def remove(self, entry: Entry) -> None:
        with self._changing(entry.id):
            if entry.id.startswith(DEAD_LINK) and entry.id not in self._topics.entries:
                listing.unlink(self._sheet, entry.id.removeprefix(DEAD_LINK))
            elif is_note(entry):
                self._remove_note(entry.id)
            else:
                self._unlist(entry.id)
                self._topics.remove(entry.id)

    def act(self, entry: Entry, verb: str) -> Entry:
        id = entry.id
        if verb == UNPIN:
            self._tell(why("claude.no-unpin"))
        elif is_note(entry):
            return self._act_on_note(entry, verb)
        elif verb == REQUOTE:
            with self._changing(id, index=False):
                topic = self._topic(id)
                self._topics.put(id, requoted(topic.text), mtime_ns=topic.mtime_ns)
        else:
            with self._changing(id):
                self._act_on_topic(entry, verb)
        return self._entry(id)

    def restore(self, id: str, version: Version | None) -> None:
        """The entry's own text. Its lines come back by the hunks that `revert` takes back."""
        if id not in self._topics.entries and (version is None or is_note(version.entry)):
            self._notes[id] = None
            if version:  # a note's earlier heading brings back its earlier id
                self._notes[version.entry.id] = versions.with_hunks(version, [])
                self._ledger.rename(id, version.entry.id)
        elif version is None:
            self._topics.remove(id)
        elif id not in self._topics.entries and os.path.lexists(self._topics.path(id)):
            raise Refusal("undo.changed-since", label=version.entry.label)
        else:
            place = Place(*version.place)
            self._topics.put(id, versions.text(version) or "", place.mode, place.mtime_ns)

    def revert(self, delta: Delta) -> None:
        id, before, after = delta.id, delta.before, delta.after
        current = self.version(id) or (after and self._notes_by_text.get(after.raw))
        plan = versions.plan_revert(delta, current, self._lines(id))
        with self._changing(id, index=bool(plan.hunks)):
            for hunk in reversed(plan.hunks):
                if not self._sheet.take_back(hunk):
                    raise Refusal("claude.line-moved-on", label=delta.entry.label)
            if plan.text == "whole":
                self.restore(id, before)
            elif plan.text == "fields" and before and after:
                self.revert_fields(before.entry, after.entry, self._entry(id))

    def redact(self, secrets: Sequence[str]) -> None:
        redaction.redact_entries(self._topics, self._sheet, secrets)
        self._other_writes = redaction.redact_unparsed(self.base.problems, secrets)

    def deltas(self) -> list[Delta]:
        return self._ledger.deltas()

    def writes(self) -> Sequence[FileWrite]:
        """A file is there before its line, and until after it."""
        topics = self._topics.writes()
        old, new = self.base.index.text, self._index_text()
        before, after = (None if text is None else text.encode() for text in (old, new))
        return [
            *(write for write in topics if write.after is not None),
            FileWrite(self._claude.index_path, before, after, shared=True),
            *(write for write in topics if write.after is None),
            *self._other_writes,
        ]

    def snapshot(self) -> ClaudeSnapshot:
        source, topics, old = self._claude, dict(self._topics.entries), self.base.index
        text = self._index_text()
        index = source.index_of(text, old.time if text == old.text else self.now, topics, old.fault)
        entries = join(topics, index, source.key, source.index_path, self.base)
        return replace(self.base, entries=entries, exists=True, topics=topics, index=index)

    @contextlib.contextmanager
    def _changing(self, id: str, *, index: bool = True) -> Iterator[None]:
        if index and self.base.index.fault:
            raise Refusal.because(self.base.index.fault)
        with self._sheet.recording(self._ledger.begin(id, index=index)):
            yield
        self._changed[id] = self.get(id)

    def _act_on_topic(self, entry: Entry, verb: str) -> None:
        id = entry.id
        if verb in (PIN, PROMOTE):
            self._list(id, entry.extra["hook"] or None, first=True)
        elif verb == RESTORE:
            if not listing.own_row(self._sheet, id):
                self._list(id, None, first=False)
        elif verb == RETIRE:
            lines = self._lines(id)
            self._unlist(id)
            if lines and self._lines(id) == lines:
                raise Refusal("claude.still-named", id=id, text=lines[0].text.strip())
        else:
            raise Refusal("verb.unsupported", verb=verb, format=self.source.format)

    def _act_on_note(self, entry: Entry, verb: str) -> Entry:
        if verb == RESTORE:
            return entry
        if verb not in (PIN, PROMOTE, RETIRE, EXTRACT):
            raise Refusal("verb.unsupported", verb=verb, format=self.source.format)
        section, note = self._section(entry.id)
        if verb == PIN or (verb == PROMOTE and not Cut(section.lines(note)).beyond):
            with self._changing(entry.id):
                self._heads[entry.id] = section.move_up(note)
            return entry
        # A note has no file to stay in when it is retired, or too long ever to be loaded.
        draft = self.source.adapt(Draft(note.title, note.body))
        id = self._topics.free_id(None, draft.title)
        with self._changing(id):
            self._create(id, draft, "")
        with self._changing(entry.id):
            above = self._remove_note(entry.id)
        if verb != RETIRE:
            line = pointers.pointer(id, draft.title, pointers.summary(first_line(note.body)))
            with self._changing(id):
                place = above if verb == EXTRACT else listing.top(self._sheet)
                listing.insert(self._sheet, place, self._sheet.read([line]))
        self._tell(why("claude.note-now-topic", id=id))
        return self._entry(id)

    def _rewrite_note(self, entry: Entry, fields: Mapping[str, Any]) -> Entry:
        old_id = entry.id
        section, old = self._section(old_id)
        with self._changing(old_id):
            head = section.rewrite(
                old, fields.get("title", old.title), fields.get("body", old.body)
            )
        new = Section(self._sheet, head).note or old
        self._titles[old.title] -= 1
        self._titles[new.title] += 1
        id, copy = note_id(new, self._titles[new.title] > 1), 0
        while id != old_id and self.version(id):
            id = note_id(new, True, copy := copy + 1)
        self._notes[old_id] = self._changed[old_id] = None
        self._ledger.rename(old_id, id)
        entry = new.entry(id, self.source.key, entry.path, self.now)
        self._notes[id], self._changed[id], self._heads[id] = versions.of_note(entry), entry, head
        return entry

    def _remove_note(self, id: str) -> Row:
        section, note = self._section(id)
        self._notes[id] = None
        self._titles[note.title] -= 1
        return section.remove(note)

    def _section(self, id: str) -> tuple[Section, Note]:
        head = self._heads.get(id) or self._sheet.original[self.base.index.notes[id].start]
        if (row := self._sheet.current(head)) and (section := Section(self._sheet, row)).note:
            return section, section.note
        raise Refusal("entry.not-found", id=id)

    @cached_property
    def _notes_by_text(self) -> dict[str, Version]:
        """Finds a note whose id has changed, because another with its heading came or went."""
        notes = (versions.of_note(self.base.entries[id]) for id in self.base.index.notes)
        return {version.raw: version for version in notes}

    @cached_property
    def _titles(self) -> Counter[str]:
        return Counter(note.title for note in self.base.index.notes.values())

    def _create(self, id: str, draft: Draft, name: str) -> None:
        text = topic_file.render(draft, name or id.rpartition("/")[2])
        self._topics.put(id, text, mtime_ns=draft.updated and draft.updated * 1_000_000)

    def _list(self, id: str, hook: str | None, *, first: bool) -> None:
        line = self._pointer(id, hook)
        if first:
            listing.move_up(self._sheet, id, line)
            return
        listing.append(self._sheet, line)
        warning = why("claude.added-past-cut")
        rows = self._sheet.after(self._sheet.edge)
        if warning not in self.notes and Cut(row.line for row in rows).beyond:
            self._tell(warning)

    def _unlist(self, id: str) -> None:
        lines = self._lines(id)
        listing.unlink(self._sheet, id)
        if (left := self._lines(id)) and left != lines:
            self._tell(why("claude.still-named", id=id, text=left[0].text.strip()))

    def _pointer(self, id: str, hook: str | None) -> str:
        entry = self._topic(id).entry
        text = pointers.summary(entry.title) if hook is None else _clean("hook", hook)
        return pointers.pointer(id, entry.extra["name"] or id.rpartition("/")[2], text)

    def _lines(self, id: str) -> list[Line]:
        return [row.line for row in self._sheet.naming(id)]

    def _topic(self, id: str) -> Topic:
        if topic := self._topics.get(id):
            return topic
        raise Refusal("entry.not-found", id=id)

    def _entry(self, id: str) -> Entry:
        if entry := self.get(id):
            return entry
        raise Refusal("entry.not-found", id=id)

    def _index_text(self) -> str | None:
        text = well_formed(str(self._sheet))
        return text if text or self.base.index.text is not None else None

    def _tell(self, note: Reason) -> None:
        if note not in self.notes[-20:]:
            self.notes.append(note)


def _clean(name: str, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return well_formed(clean_body(value) if name == "body" else pointers.one_line(value))
