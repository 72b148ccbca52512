"""Making one entry of two."""

from typing import NamedTuple

from loresift.entry import ACTIVE, Entry
from loresift.project import Project
from loresift.review import text_of
from loresift.search.analysis import words
from loresift_tui.i18n import _
from loresift_tui.safe_text import shown_label
from loresift_tui.screens.dialogs import Choice, Option, Picker
from loresift_tui.session import Session
from loresift_tui.text.spans import BLANK, para
from loresift_tui.views.review.pair import pair

_MOST_PARTNERS = 30
_MOST_TERMS = 24


class Merger(NamedTuple):
    keeper: Entry
    other: Entry
    joins_texts: bool = False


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
            return Merger(other, entry, joins_texts=True)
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
