"""The state and the documents that the plugin keeps beside its atoms."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from msgspec.structs import asdict, replace

from loresift.change import SetRecord
from loresift.entry import Entry
from loresift.reason import Refusal, why
from loresift.report import Diagnosis
from loresift.selection import Ask
from loresift.sources.atoms import sections, state_record
from loresift.sources.atoms.layout import log_rows
from loresift.sources.atoms.settings import read_settings
from loresift.sources.javascript import cut, integer
from loresift.sources.workspace import (
    Baseline,
    Freshness,
    Handoff,
    Heading,
    Item,
    Passage,
    Proposal,
    Revision,
    State,
    Workspace,
)
from loresift.storage import files
from loresift.units import parse_time
lazy from loresift.sources.atoms import baseline, markdown, proposals
lazy from loresift.sources.atoms.architecture import check_imports
lazy from loresift.sources.atoms.checkout import freshness, read_checkout
lazy from loresift.sources.atoms.document_checks import check_documents
lazy from loresift.sources.atoms.documents import DocumentSource
lazy from loresift.sources.atoms.markdown import headings
lazy from loresift.sources.atoms.source import AtomsSource
lazy from loresift.storage.git import ask_git


class AtomsWorkspace(Workspace):
    note = sections.NOTE
    sections = sections.SECTIONS

    def __init__(self, source: AtomsSource) -> None:
        self.source, self._layout = source, source.layout

    def has_state(self) -> bool:
        return os.path.lexists(self._layout.state)

    def state(self) -> State:
        stored, journal = self._stored(), self._journal()
        handoff = None
        if latest := next((row for row in journal if row.source == state_record.HANDOFF), None):
            later = journal[: journal.index(latest)]
            intact = stored["progress"] and not any("progress" in row.sections for row in later)
            handoff = Handoff(latest, stored["progress"]["summary"] if intact else None)
        items = {part.name: sections.items_of(stored[part.name]) for part in self.sections}
        updated = stored["updatedAt"] and parse_time(stored["updatedAt"])
        return State(self.has_state(), stored["rev"], updated or None, items, handoff, journal)

    def freshness(self) -> Freshness:
        return freshness(self._stored()["git"], read_checkout(self._layout.root))

    def stamp(self) -> str:
        root = self._layout.root
        place = root and ask_git(root, "rev-parse", "HEAD", "--abbrev-ref", "HEAD")
        return f"{self._stored()['rev']} {place}"

    def baseline(self, ask: Ask, beside: int = 0) -> Baseline:
        layout, served = self._layout, ask.host is not None
        settings, stored = read_settings(self.source.env, layout), self._stored()
        project = layout.document(layout.project) or {}
        name = str(project.get("name") or (layout.root or layout.folder).name)
        pieces = baseline.pieces(name, stored, read_checkout(layout.root), self._listed(served))
        full = settings["l1Budget"] if ask.budget is None else ask.budget
        room = None if ask.cap is None else ask.cap - beside
        block = baseline.fit([*pieces], min(settings["l0Budget"], full), full, room, served)
        if not settings["injectContext"]:
            return replace(block, text="", notes=(why("state.baseline-off"),))
        has_news = self.has_state() or len(block.parts) > 1
        if not (has_news if served else project.get("projectId")):
            return replace(block, text="", notes=(why("state.not-started"),))
        return block

    def replace(self, section: str, items: Sequence[Item], revision: int | None) -> SetRecord:
        declared = sections.find_section(section)
        checked = sections.checked_items(declared, list(items))
        if declared.many:
            return self._change({section: checked}, revision)
        # As a patch, so that the members that a form doesn't show keep to the plugin's rules.
        cleared = dict.fromkeys((field.name for field in declared.fields), "")
        return self.update({section: {**cleared, **checked[0]} if checked else None}, revision)

    def update(self, patch: Mapping[str, Any], revision: int | None = None) -> SetRecord:
        return self._change({"patch": sections.checked_patch(patch)}, revision)

    def hand_off(
        self,
        summary: str,
        verified_by: str | None = None,
        patch: Mapping[str, Any] | None = None,
        revision: int | None = None,
    ) -> SetRecord:
        if not summary.strip():
            raise Refusal("field.empty", field="summary")
        # An earlier check says nothing about this note, so its time must not carry over.
        progress = {"summary": summary.strip(), "verifiedBy": verified_by, "lastVerifiedAt": None}
        checked = sections.checked_patch({**(patch or {}), "progress": progress})
        checkout = read_checkout(self._layout.root)
        checked["git"] = checkout and asdict(checkout)
        return self._change({"patch": checked, "source": state_record.HANDOFF}, revision)

    def documents(self) -> DocumentSource | None:
        return self._documents

    def outline(self, document: Entry) -> Sequence[Heading]:
        return tuple(headings(document.body))

    def read(self, path: str, section: str | None = None, *, bounded: bool = False) -> Passage:
        source = self._checkout_documents()
        name = proposals.inside(source.path, path)
        if not name.lower().endswith(".md"):
            raise Refusal("docs.not-markdown", path=path)
        if (data := files.read_bytes(source.path / name)) is None:
            raise Refusal("docs.not-found", path=path)
        document = source.parse(name, data, os.stat(source.path / name))
        headings, text = tuple(markdown.headings(document.body)), document.body
        if section:
            if (found := markdown.section_text(text, headings, section)) is None:
                titles = [heading.title for heading in headings]
                raise Refusal("docs.no-section", path=name, section=section, choices=titles)
            text = found
        if not bounded:
            return Passage(document, headings, text, False)
        shown = cut(text, 4 * read_settings(self.source.env, self._layout)["l2Budget"])
        return Passage(document, headings, shown, shown != text)

    def propose(self, title: str, body: str, path: str | None = None) -> Proposal:
        root, now = self._checkout_documents().path, self.source.env.clock()
        return proposals.propose(self.source.key, root, title, body, path, now)

    def check(self) -> Sequence[Diagnosis]:
        key, source = self.source.key, self._documents
        documents = check_documents(key, source.path, source.load()) if source else ()
        return [*documents, *check_imports(key, self._layout)]

    @cached_property
    def _documents(self) -> DocumentSource | None:
        root = self._layout.root
        return DocumentSource(self.source.env, self.source.user, root) if root else None

    def _checkout_documents(self) -> DocumentSource:
        if self._documents is None:
            raise Refusal("docs.no-checkout")
        return self._documents

    def _stored(self) -> dict[str, Any]:
        return dict(state_record.StateRecord(self._layout).read())

    def _change(self, values: dict[str, Any], revision: int | None) -> SetRecord:
        base = None if revision is None else {"rev": revision}
        return SetRecord(self.source.key, state_record.NAME, values, base)

    def _journal(self) -> tuple[Revision, ...]:
        try:
            data = self._layout.read(self._layout.journal)
        except Refusal:
            return ()
        return tuple(map(_revision, reversed(log_rows(data, state_record.JOURNAL_ROWS))))

    def _listed(self, served: bool) -> list[Mapping[str, Any]]:
        """The plugin lists the documents of its own index, however stale that is."""
        with contextlib.suppress(Refusal):
            index = None if served else self._layout.document(self._layout.index)
            if index and isinstance(rows := index.get("documents"), list):
                return [row for row in rows if isinstance(row, dict)]
        found = self._documents.load().entries.values() if self._documents else ()
        return [{"path": d.id, "title": d.title, "status": d.status, "kind": d.kind} for d in found]


def _revision(row: Mapping[str, Any]) -> Revision:
    by = row["by"] if isinstance(row.get("by"), dict) else {}
    changed = row["fields"] if isinstance(row.get("fields"), list) else ()
    return Revision(
        integer(row.get("rev")) or 0,
        parse_time(str(row.get("ts"))),
        tuple(map(str, changed)),
        str(by.get("source") or ""),
        session if isinstance(session := by.get("sessionId"), str) else None,
    )
