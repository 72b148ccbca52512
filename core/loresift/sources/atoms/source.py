"""Loading an atoms store, and what it declares."""

import contextlib
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from loresift.entry import ACTIVE, Draft, Entry
from loresift.env import Env
from loresift.fields import Field, Setting
from loresift.reason import Problem, Refusal
from loresift.selection import Ask, Selection
from loresift.sources.atoms import atom, settings, state
from loresift.sources.atoms.atom import FORGOTTEN
from loresift.sources.atoms.atom_file import AtomFile, AtomReader
from loresift.sources.atoms.layout import LOCK_NAME, Layout
from loresift.sources.atoms.snapshot import AtomsSnapshot
from loresift.sources.base import Source, Traits
from loresift.sources.records import Record
from loresift.storage.folder import Progress
from loresift.storage.settings import UserSettings
lazy from loresift.report import Diagnosis, Report
lazy from loresift.sources.atoms import state_record
lazy from loresift.sources.atoms.checks import StoreChecks
lazy from loresift.sources.atoms.editor import AtomsEditor
lazy from loresift.sources.atoms.recall import Recall
lazy from loresift.sources.atoms.reports import reports
lazy from loresift.sources.atoms.workspace import AtomsWorkspace
lazy from loresift.sources.editor import Editor

_MAX_ITEM = 1_000
_FIELDS = (
    Field("body", "text", "", required=True, limit=atom.MAX_TEXT),
    Field("kind", "choice", atom.FACT, choices=atom.KINDS),
    Field("tags", "list", (), high=atom.MAX_ITEMS, limit=_MAX_ITEM),
    Field("refs", "list", (), high=atom.MAX_ITEMS, limit=_MAX_ITEM),
    Field("weight", "integer", atom.REMEMBERED["weight"], low=1, high=5),
    Field("confidence", "number", atom.REMEMBERED["confidence"], low=0, high=1),
    Field("status", "choice", ACTIVE, choices=(ACTIVE, FORGOTTEN)),
    Field("pinned", "flag", False),
)


class AtomsSource(Source[AtomsSnapshot]):
    format = "atoms"
    traits = Traits(
        (ACTIVE, FORGOTTEN),
        FORGOTTEN,
        takes_request=True,
        servable=True,
        plugin=settings.PLUGIN,
        working_kinds=("task", "question", "summary"),
    )

    def __init__(self, env: Env, user: UserSettings, path: Path, root: Path | None) -> None:
        super().__init__(env, user, name="atoms", path=path, project=str(root or path), root=root)
        self.layout = Layout(path, root, user)
        self._snapshot: AtomsSnapshot | None = None

    @cached_property
    def reader(self) -> AtomReader:
        return AtomReader(self.key, self.layout.atoms, self.cache_dir / "atoms")

    def load(
        self, touched: Collection[str] | None = None, progress: Progress | None = None
    ) -> AtomsSnapshot:
        layout, file, unreadable = self.layout, AtomFile(), None
        problems: list[Problem] = []
        try:
            if self.path.is_symlink():
                layout.check_inside(self.path)
            if (data := layout.read(layout.atoms)) is not None:
                file = self.reader.read(data)
        except Refusal as refusal:
            unreadable = refusal.reason
            problems.append(refusal.problem(layout.atoms))
        document, ledger = {}, None
        try:
            document = state.parse_state(layout.read(layout.state), layout.state)
        except Refusal as refusal:
            problems.append(refusal.problem(layout.state))
        try:
            ledger = layout.read(layout.ledger)
        except Refusal as refusal:
            problems.append(refusal.problem(layout.ledger))
        in_force = settings.read_settings(self.env, layout)
        snapshot = AtomsSnapshot(
            entries=file.entries,
            problems=(*problems, *file.problems, *in_force.problems),
            exists=bool(file.data is not None or problems) or self._holds_files(),
            unreadable=unreadable,
            file=file,
            settings=in_force,
            state=state.coerce(document),
            ledger=ledger,
            lifecycle=self._lifecycle() if file.clustered else {},
        )
        if self._snapshot is None or snapshot != self._snapshot:
            self._snapshot = snapshot
        return self._snapshot

    def watched(self) -> Sequence[Path]:
        return self.layout.folders

    def fields(self, snapshot: AtomsSnapshot, entry: Entry | None = None) -> Sequence[Field]:
        return _FIELDS

    def select(self, snapshot: AtomsSnapshot, ask: Ask) -> Selection:
        return Recall(snapshot, ask).selection()

    def edit(self, snapshot: AtomsSnapshot, now: int) -> Editor[AtomsSnapshot]:
        return AtomsEditor(self, snapshot, now)

    def lock(self) -> AbstractContextManager[None]:
        return self.layout.lock(self.layout.atoms)

    def adapt(self, draft: Draft) -> Draft:
        body = atom.one_text(draft)
        draft = replace(draft, title="", body=body, kind=draft.kind or atom.FACT)
        if draft.origin == "auto":  # the extractor cuts what a person would be asked to shorten
            tags, refs = atom.clean_list(draft.tags), atom.clean_list(draft.refs)
            draft = replace(draft, body=atom.clean_text(body), tags=tags, refs=refs)
        if draft.origin == "auto" or draft.created is not None:  # perhaps another format's words
            kind = draft.kind if draft.kind in atom.KINDS else atom.FACT
            draft = replace(
                draft, kind=kind, status=ACTIVE if draft.status == ACTIVE else FORGOTTEN
            )
        return draft

    def ranked(self, snapshot: AtomsSnapshot) -> Sequence[Entry]:
        return sorted(super().ranked(snapshot), key=lambda entry: entry.status != ACTIVE)

    def records(self) -> Mapping[str, Record]:
        records: dict[str, Record] = {state_record.NAME: state_record.StateRecord(self.layout)}
        if path := settings.settings_path(self.layout):
            records[settings.RECORD] = settings.ProjectSettings(self.layout, path)
        return records

    def settings(self, snapshot: AtomsSnapshot) -> Sequence[Setting]:
        return list(snapshot.settings.listed.values())

    def reports(self, snapshot: AtomsSnapshot, ask: Ask) -> Sequence[Report]:
        return reports(snapshot, ask, self.workspace())

    def check(self, snapshot: AtomsSnapshot, ask: Ask) -> Sequence[Diagnosis]:
        if not snapshot.exists:  # the plugin's rules for documents bind only its own users
            return ()
        return [*StoreChecks(self, snapshot, ask).run(), *self.workspace().check()]

    def workspace(self) -> AtomsWorkspace:
        return self._workspace

    @cached_property
    def _workspace(self) -> AtomsWorkspace:
        return AtomsWorkspace(self)

    def _holds_files(self) -> bool:
        """Taking a lock makes folders, which are no store yet."""
        return self.path.is_dir() and any(
            not path.name.startswith(LOCK_NAME) for path in self.layout.listing()
        )

    def _lifecycle(self) -> dict[str, str]:
        with contextlib.suppress(Refusal):  # the doctor reports it
            rows = (self.layout.document(self.layout.lifecycle) or {}).get("atoms")
            return {
                id: row["status"]
                for id, row in (rows.items() if isinstance(rows, dict) else ())
                if isinstance(row, dict)
                and row.get("status") in ("superseded", "expired", "retired")
            }
        return {}
