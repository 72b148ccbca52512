"""Saving an edit, and the questions that may stand in its way."""

from collections.abc import Iterator, Mapping, Sequence

from loresift.change import Add, Change, Outcome
from loresift.entry import Entry
from loresift.review import masked
from loresift_tui.editing.edit import Edit
from loresift_tui.editing.typed import Typed
from loresift_tui.i18n import _
from loresift_tui.safe_text import covered, credentials, shown_line
from loresift_tui.screens.dialogs import Choice, confirm
from loresift_tui.session import Session
from loresift_tui.text.diff import word_diff
from loresift_tui.text.markdown import plain
from loresift_tui.text.spans import BLANK, Para, para
from loresift_tui.views.entry_page import byline
from loresift_tui.wording import name_of

_RACES = ("entry.conflict", "entry.not-found", "entry.duplicate")
_TRIES = 3


async def save(session: Session, edit: Edit) -> Outcome | None:
    """None if nothing was saved, and the form stays open. Raises `Refusal`."""
    twin = None
    for _try in range(_TRIES):
        change = await (_as_update(edit) if edit.entry else _as_new(session, edit, twin))
        if change is None:
            return None
        outcome = await _attempt(session, edit, change)
        if not outcome.refusals:
            return session.report(outcome)
        refusal = outcome.refusals[0]
        if refusal.reason.code not in _RACES or (edit.entry and refusal.reason.code == _RACES[2]):
            break
        twin = refusal.entry
    raise refusal


async def _attempt(session: Session, edit: Edit, change: Change) -> Outcome:
    if isinstance(change, Add):
        return await session.attempt([change], "supersede" if change.supersedes else "")
    if edit.entry and edit.replaces:
        merger = session.project.review.merge(edit.entry, [edit.replaces], edit.draft().body)
        return await session.attempt(merger, "merge", atomic=True)
    return await session.attempt([change])


async def _as_update(edit: Edit) -> Change | None:
    assert edit.entry
    if (current := edit.store.entries.get(edit.entry.id)) is None:
        text = [para(_("Someone deleted or rewrote it while you were editing."))]
        if await confirm(_("This entry is gone"), text, _("save as a new entry")):
            return Add(edit.store.key, edit.draft(), force=True)
        return None
    return edit.change() if await settle(edit, edit.catch_up(current)) else None


async def settle(edit: Typed, clashes: Mapping[str, str]) -> bool:
    """Ask about each field that someone else changed too. False to go back to the form."""
    for name, theirs in clashes.items():
        mine = edit.texts[name]
        heading = _("Someone else changed the {field} too").format(field=name_of(name))
        answers = {"m": _("keep mine"), "t": _("take theirs")}
        if joint := {"text": "\n\n", "line": " ", "list": ", "}.get(edit.fields[name].type):
            answers["b"] = _("edit both")
        versions = _versions(edit.texts.get("title", ""), theirs, mine)
        if (answer := await Choice(heading, versions, answers).ask()) is None:
            return False
        edit.base[name] = theirs
        edit.texts[name] = {"m": mine, "t": theirs, "b": f"{mine}{joint}{theirs}"}[answer]
        if answer == "b":
            return False
    return True


async def _as_new(session: Session, edit: Edit, twin: Entry | None) -> Change | None:
    project, draft = session.project, edit.draft()
    alike: Sequence[Entry] = [twin] if twin else []
    if not (alike or edit.replaces):
        alike = await session.run("read", lambda: project.review.resembling(edit.store, draft))
    if not alike:
        return edit.change()
    answers = {"u": _("update that"), "r": _("replace that"), "k": _("keep both")}
    if edit.replaces or alike[0].store != edit.store.key:
        answers = {"k": answers["k"]}
    text = _existing(alike[0], project.env.clock())
    match await Choice(_("This resembles an entry that exists"), text, answers).ask():
        case "u":
            return edit.onto(alike[0])
        case "r":
            return Add(edit.store.key, draft, alike[0].id, force=True)
        case "k":
            return edit.change(force=True)
    return None


def _versions(title: str, *texts: str) -> Iterator[Para]:
    their_spans, my_spans = word_diff(*(covered(text, credentials(title, text)) for text in texts))
    yield from (para(_("Theirs"), "heading"), Para(their_spans), BLANK)
    yield from (para(_("Mine"), "heading"), Para(my_spans))


def _existing(entry: Entry, now: int) -> Iterator[Para]:
    entry = masked(entry)
    if entry.title:
        yield para(shown_line(entry.title), "strong")
    yield from (Para(byline(entry, now)), BLANK, *plain(entry.body[:2000]))
