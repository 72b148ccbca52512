"""Making one entry of two."""

from __future__ import annotations

from typing import NamedTuple

from textual.app import ComposeResult

from loresift.entry import ACTIVE, Entry
from loresift.project import Project
from loresift.reason import Refusal
from loresift.review import text_of
from loresift.search.analysis import words
from loresift_tui.editing.controls import FieldRow
from loresift_tui.editing.field_text import as_value
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key
from loresift_tui.safe_text import shown_label
from loresift_tui.screens.dialogs import Choice, Dialog, Option, Picker
from loresift_tui.session import Session, flow
from loresift_tui.text.spans import BLANK, para
from loresift_tui.views.review.pair import pair
from loresift_tui.wording.outcomes import quoted

_MOST_PARTNERS = 30
_MOST_TERMS = 24


class Merger(NamedTuple):
    keeper: Entry
    other: Entry
    body: str | None = None


async def ask_merger(session: Session, entry: Entry, other: Entry | None) -> Merger | None:
    if (other := other or await _pick_partner(session, entry)) is None:
        return None
    project = session.project
    answers = {"enter": _("keep other"), "t": _("keep this"), "b": _("join both")}
    advice = _("The one that stays gets both sets of tags and refs.")
    captions = _("This entry"), _("The other")
    text = [para(advice, "muted"), BLANK, *pair(project, (entry, other), captions, 0)]
    match await Choice(_("Merge"), text, answers).ask():
        case "enter":
            return Merger(other, entry)
        case "t":
            return Merger(entry, other)
        case "b":
            return await _Joining(project, other, entry).ask()
    return None


async def _pick_partner(session: Session, entry: Entry) -> Entry | None:
    alike = await session.run("read", lambda: _alike(session.project, entry))
    if not alike:
        session.say(_("No other entry of its store resembles it"))
        return None
    options = [Option(shown_label(other)[:160], other) for other in alike]
    return await Picker(_("Merge with which entry?"), options).ask()


def _alike(project: Project, entry: Entry) -> list[Entry]:
    query = " ".join(list(dict.fromkeys(words(text_of(entry))))[:_MOST_TERMS])
    found = (hit.entry for hit in project.search(query, 4 * _MOST_PARTNERS))
    return [
        other
        for other in found
        if other.store == entry.store and other.id != entry.id and other.status == ACTIVE
    ][:_MOST_PARTNERS]


class _Joining(Dialog[Merger]):
    BINDINGS = [key("ctrl+s,f2", "merge", N_("Merge"), id="merge.save", hint=N_("merge"), rank=1)]
    AUTO_FOCUS = "TextArea"

    def __init__(self, project: Project, keeper: Entry, other: Entry) -> None:
        heading = _("Merge into {entry}").format(entry=quoted(shown_label(keeper), 40))
        super().__init__(heading, classes="large")
        fields = project.store(keeper.store).fields(keeper)
        if (field := next((field for field in fields if field.name == "body"), None)) is None:
            raise Refusal("editor.read-only")
        self._field, self._merger = field, Merger(keeper, other)
        bodies = dict.fromkeys(entry.body.strip() for entry in (keeper, other))
        self._row = FieldRow(field, "\n\n".join(bodies))
        self._untouched = self._row.control.value

    def compose_body(self) -> ComposeResult:
        yield self._row

    @flow()
    async def action_merge(self) -> None:
        body = as_value(self._field, self._row.control.value)
        self._field.check(body)
        self.dismiss(self._merger._replace(body=body))

    @flow()
    async def action_cancel(self) -> None:
        question = Choice(_("Not merged"), [para(_("Drop what you typed?"))], {"d": _("discard")})
        if self._row.control.value == self._untouched or await question.ask():
            self.dismiss(None)
