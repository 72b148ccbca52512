"""The form for an entry. It follows the fields that the source declares."""

from loresift.change import Outcome
from loresift_tui.editing.edit import Edit
from loresift_tui.editing.saving import save
from loresift_tui.editing.typed_form import TypedForm
from loresift_tui.i18n import _, enumeration
from loresift_tui.labels import store_label
from loresift_tui.safe_text import shown_label
from loresift_tui.session import session_of
from loresift_tui.wording import name_of
from loresift_tui.wording.outcomes import quoted


class Form(TypedForm[Edit]):
    def __init__(self, edit: Edit, *, external: bool = False) -> None:
        heading = _heading(edit, store_label(session_of(self).project, edit.store))
        super().__init__(heading, edit, classes="large", external=external)

    def on_mount(self) -> None:
        self._session.changed.subscribe(self, lambda _none: self._catch_up())
        self._catch_up()

    def action_enter(self) -> None:
        """In a new entry's first lines, it goes on to the body that is still to be written."""
        if self._edit.texts.get("body", "-").strip() or self._edit.entry:
            self.action_save()
        else:
            self.action_move(1)

    async def _save(self) -> Outcome | None:
        return await save(self._session, self._edit)

    def _go_on_from(self, outcome: Outcome) -> None:
        if outcome.entries:
            self._edit.saved_as(outcome.entries[0])

    def _first_field(self) -> str:
        edit = self._edit
        has_text = (edit.entry or edit.replaces) and edit.body in edit.fields
        return edit.body if has_text else super()._first_field()

    def _is_worth_saving(self) -> bool:
        return super()._is_worth_saving() or self._edit.replaces is not None

    def _catch_up(self) -> None:
        edit = self._edit
        if edit.entry is None or self._saving:
            return
        self._take_typing()
        if (current := edit.store.entries.get(edit.entry.id)) is None:
            self._tell(_("This entry was deleted or rewritten meanwhile. Your text is kept."))
        elif clashes := edit.catch_up(current):
            message = _("Someone else has changed the {fields} too. Saving shows both.")
            self._tell(message.format(fields=enumeration(map(name_of, clashes))))
        self._show_texts()


def _heading(edit: Edit, store: str) -> str:
    if edit.entry:
        words = _("Merge into {entry}") if edit.replaces else _("Edit {entry}")
        return words.format(entry=quoted(shown_label(edit.entry), 40))
    if edit.replaces:
        return _("Successor of {entry}").format(entry=quoted(shown_label(edit.replaces), 40))
    return _("New entry in {store}").format(store=store)
