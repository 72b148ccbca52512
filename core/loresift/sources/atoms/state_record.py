"""Writing the project state: one revision on, with a row in the plugin's journal."""

import contextlib
import uuid
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any

from loresift.change import Actor
from loresift.reason import Refusal
from loresift.sources.atoms import state
from loresift.sources.atoms.layout import Layout, log_lines, render_document
from loresift.sources.javascript import stringify
from loresift.sources.records import Record, RecordPlan
from loresift.storage.files import FileWrite
from loresift.units import iso

NAME = "state"
JOURNAL_ROWS = 500
UPDATE, HANDOFF = "state_update", "state_handoff"


class StateRecord(Record):
    """Each group and list is a key, and `rev` can be a condition.

    Two more keys can be set but not read: `patch`, which is merged into whatever is stored
    once the lock is held, and `source`, which names the update in the journal.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._data: bytes | None = None
        self._document: state.Stored = {}

    def lock(self) -> AbstractContextManager[None]:
        return self._layout.lock(self._layout.state)

    def read(self) -> Mapping[str, Any]:
        self._data = self._layout.read(self._layout.state)
        self._document = state.parse_state(self._data, self._layout.state)
        return state.coerce(self._document)

    def plan(self, values: Mapping[str, Any], now: int, actor: Actor) -> RecordPlan:
        for name in values.keys() - {*state.JOURNAL_ORDER, "patch", "source"}:
            raise Refusal("state.unknown-section", name=name, choices=state.JOURNAL_ORDER)
        old = state.coerce(self._document)
        new = old | {n: state.section(n, values[n]) for n in state.JOURNAL_ORDER if n in values}
        new = state.patched(new, values.get("patch", {}), now)
        changed = {name: new[name] for name in state.JOURNAL_ORDER if new[name] != old[name]}
        if not changed:
            return RecordPlan({}, [])
        by = {"sessionId": actor.session, "source": values.get("source", UPDATE)}
        project_id, identity = self._identity(old["projectId"], now)
        stamp = {
            "schema": state.SCHEMA,
            "rev": old["rev"] + 1,
            "projectId": project_id,
            "updatedAt": iso(now),
            "updatedBy": by,
        }
        after = render_document(old | self._document | changed | stamp)
        writes = [*identity, self._layout.write(self._layout.state, self._data, after)]
        row = {"ts": iso(now), "rev": stamp["rev"], "op": "state.update", "fields": [*changed]}
        with contextlib.suppress(Refusal):  # like the plugin, we don't let the journal stop us
            writes.append(self._logged({**row, "by": by}))
        return RecordPlan(changed, writes)

    def _logged(self, row: dict[str, Any]) -> FileWrite:
        path = self._layout.journal
        before = self._layout.read(path)
        lines = [*log_lines(before), stringify(row).encode()][-JOURNAL_ROWS:]
        return self._layout.write(path, before, b"\n".join(lines) + b"\n", derived=True)

    def _identity(self, known: str | None, now: int) -> tuple[str | None, list[FileWrite]]:
        """The plugin ignores the state of a project that has no `project.json`."""
        layout = self._layout
        try:
            project = layout.document(layout.project)
        except Refusal:
            return known, []
        if project is not None:
            stored = project.get("projectId")
            return known or (stored if isinstance(stored, str) else None), []
        project = {
            "schema": 1,
            "projectId": known or str(uuid.uuid4()),
            "name": (layout.root or layout.folder).name,
            "createdAt": iso(now),
            "gitRemote": None,
            "note": "Started by loresift.",
        }
        return project["projectId"], [layout.write(layout.project, None, render_document(project))]
