"""The form for a part of the project state, and what it asks when the state has moved on."""

from collections.abc import Iterator

from loresift.change import Outcome
from loresift.sources.workspace import State
from loresift_tui.editing.part_edit import PartEdit
from loresift_tui.editing.saving import settle
from loresift_tui.editing.typed_form import TypedForm
from loresift_tui.i18n import _
from loresift_tui.screens.dialogs import confirm
from loresift_tui.text.spans import BLANK, Para, joined, para
from loresift_tui.wording import name_of
from loresift_tui.wording.state import journal_cells

_MOST_REVISIONS = 10


class PartForm(TypedForm[PartEdit]):
    def __init__(self, edit: PartEdit, *, external: bool = False) -> None:
        is_tall = any(field.type == "text" for field in edit.fields.values())
        classes = "" if is_tall else "brief part"
        super().__init__(_heading(edit), edit, classes=classes, external=external)
        self._saved = edit.texts

    async def _save(self) -> Outcome | None:
        edit, session = self._edit, self._session
        state = edit.state or await self._catch_up_with(None)
        while state:
            self._saved = dict(edit.texts)
            outcome = await self._attempt(state)
            if not outcome.refusals:
                return session.report(outcome)
            if outcome.refusals[0].reason.code != "record.conflict":
                raise outcome.refusals[0]
            state = await self._catch_up_with(state)
        return None

    async def _attempt(self, state: State) -> Outcome:
        edit, workspaces = self._edit, self._session.project.workspaces
        if edit.is_handoff:
            change, label = await self._session.run("git", lambda: edit.change(state)), "handoff"
        else:
            change, label = edit.change(state), "state"
        return await self._session.write(lambda: workspaces.save(change, label))

    async def _catch_up_with(self, seen: State | None) -> State | None:
        """The state to save onto, or None to go back to the form."""
        edit, now = self._edit, self._session.project.env.clock()
        state = await self._session.run("read", edit.workspace.state)
        news = _news(seen, state, now) if seen else None
        if news and not await confirm(_("The state has moved on"), news, _("save onto it")):
            return None
        if await settle(edit, edit.catch_up(state)):
            return state
        edit.state = None  # a question that was left open must be asked again
        return None

    def _go_on_from(self, outcome: Outcome) -> None:
        self._edit.base, self._edit.state = self._saved, None


def _heading(edit: PartEdit) -> str:
    if edit.is_handoff:
        return _("Hand off: where things stand, for the next session")
    words = _("Add to {part}") if edit.is_new and edit.section.many else _("Edit {part}")
    return words.format(part=name_of(edit.section.name))


def _news(seen: State, state: State, now: int) -> Iterator[Para]:
    words = _("It went from revision {then} to {now} while you were typing. Nothing was written.")
    yield para(words.format(then=seen.revision, now=state.revision))
    yield BLANK
    for revision in state.journal[:_MOST_REVISIONS]:
        if revision.number > seen.revision:
            number, *cells = journal_cells(revision, now)
            yield Para(joined([(cell, "muted")] for cell in cells), [(number + " ", "faint")])
