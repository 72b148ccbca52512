"""The ways into the form."""

from collections.abc import Callable, Sequence

from loresift.change import Outcome
from loresift.entry import Entry
from loresift.reason import Refusal
from loresift.stores.drafts import Unsaved, unsaved
from loresift.stores.store import Store
from loresift_tui.editing.edit import Edit
from loresift_tui.editing.external import has_swap_file, recover
from loresift_tui.editing.form import Form
from loresift_tui.editing.part_edit import PartEdit
from loresift_tui.editing.part_form import PartForm
from loresift_tui.i18n import _
from loresift_tui.labels import store_label
from loresift_tui.safe_text import covered, credentials
from loresift_tui.screens.dialogs import Choice, Option, Picker
from loresift_tui.session import Session
from loresift_tui.text.markdown import plain
from loresift_tui.text.spans import BLANK, para
from loresift_tui.wording.amounts import age


async def edit(session: Session, entry: Entry, external: bool = False) -> Outcome | None:
    store = session.project.store(entry.store)
    if not store.fields(entry):
        raise Refusal("editor.read-only")
    resumed = _resume(store, lambda draft: draft.entry == entry.id)
    return await Form(resumed or Edit(store, entry), external=external).ask()


async def succeed(session: Session, entry: Entry) -> Outcome | None:
    store = session.project.store(entry.store)
    resumed = _resume(store, lambda draft: draft.replaces == entry.id and not draft.entry)
    return await Form(resumed or Edit(store, replaces=entry)).ask()


async def join(session: Session, keeper: Entry, other: Entry) -> Outcome | None:
    store = session.project.store(keeper.store)
    resumed = _resume(store, lambda draft: (draft.entry, draft.replaces) == (keeper.id, other.id))
    merger = resumed or Edit(store, keeper, other)
    if not merger.fields:
        raise Refusal("editor.read-only")
    merger.replaces = other  # a draft finds it only in its own store
    return await Form(merger).ask()


async def create(session: Session) -> Outcome | None:
    project = session.project
    stores = [store for store in project.stores if not store.snapshot.unreadable]
    store: Store | None
    if len(stores) > 1:
        options = [Option(store_label(project, s), s, s.source.format) for s in stores]
        store = await Picker(_("New entry in which store?"), options, session.store).ask()
    else:
        store = project.destination()
    if store is None:
        return None
    if store.snapshot.unreadable:
        raise Refusal.because(store.snapshot.unreadable)
    resumed = _resume(store, lambda draft: not (draft.entry or draft.replaces or draft.section))
    return await Form(resumed or Edit(store)).ask()


async def offer_drafts(session: Session, found: Sequence[tuple[Store, Unsaved]]) -> None:
    """For text that was being typed when the app last ended."""
    for store, draft in found:
        resumed = PartEdit.resume(store, draft) if draft.section else _resumed(store, draft)
        in_editor = has_swap_file(resumed)
        if not (resumed.changed or in_editor):
            resumed.discard()
            continue
        when = _("Typed {age} in {store}, and never saved.").format(
            age=age(draft.time, session.project.env.clock()),
            store=store_label(session.project, store),
        )
        typed = "\n".join(resumed.texts[name] for name in resumed.changed)
        typed = covered(typed, credentials(resumed.texts.get("title", ""), typed))
        if in_editor:
            when += " " + _("Your editor kept some of it, and will offer to recover that.")
        answers = {"enter": _("go on editing"), "D": _("discard")}
        match await Choice(
            _("Unsaved draft"), [para(when, "muted"), BLANK, *plain(typed[:4000])], answers
        ).ask():
            case "enter":
                if isinstance(resumed, Edit):
                    await Form(resumed, external=in_editor).ask()
                else:
                    await PartForm(resumed).ask()
            case "D":
                resumed.discard()
            case _:
                return


def _resume(store: Store, is_wanted: Callable[[Unsaved], bool]) -> Edit | None:
    draft = next((draft for _store, draft in unsaved([store]) if is_wanted(draft)), None)
    return _resumed(store, draft) if draft else None


def _resumed(store: Store, draft: Unsaved) -> Edit:
    resumed = Edit.resume(store, draft)
    recover(resumed, draft.time)
    if resumed.entry:  # the app may have ended between saving the text and dropping its draft
        resumed.catch_up(resumed.entry)
    return resumed
