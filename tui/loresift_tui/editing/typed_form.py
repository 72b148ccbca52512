"""A form that follows declared fields, keeps a draft, and never loses what was typed."""

from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Input, TextArea

from loresift.change import Outcome
from loresift.reason import Refusal
from loresift_tui.editing.controls import Chooser, FieldRow
from loresift_tui.editing.external import run_editor
from loresift_tui.editing.field_text import as_value
from loresift_tui.editing.typed import Typed
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key
from loresift_tui.screens.dialogs import Choice, Dialog
from loresift_tui.session import flow, session_of
from loresift_tui.text.spans import Span, para, spread, width_of
from loresift_tui.widgets.bars import Bar, Item
from loresift_tui.wording import say
from loresift_tui.wording.amounts import amount, share


class TypedForm[T: Typed](Dialog[Outcome]):
    BINDINGS = [
        key("ctrl+s,f2", "save", N_("Save"), id="form.save", hint=N_("save"), rank=1),
        key("tab", "move(1)", N_("Next field"), id="form.next", hint=N_("next field")),
        key("shift+tab", "move(-1)", N_("Previous field"), id="form.previous"),
        key("ctrl+g,f4", "editor", N_("Use your own editor"), id="form.editor", hint=N_("editor")),
        key("enter", "enter", N_("Save, from a one-line field"), id="form.enter"),
    ]
    AUTO_FOCUS = ""

    def __init__(self, heading: str, edit: T, *, classes: str, external: bool = False) -> None:
        """With `external`, the user's editor opens first, and the form only if saving fails."""
        super().__init__(heading, classes=classes)
        self._session = session_of(self)
        self._edit, self._external, self._saving = edit, external, False
        self._rows = {name: FieldRow(edit.fields[name], text) for name, text in edit.texts.items()}
        self._shown = {name: row.control.value for name, row in self._rows.items()}
        self._status = Bar(self._status_line)
        self._trouble = ""

    def compose_body(self) -> ComposeResult:
        yield VerticalScroll(*self._rows.values(), can_focus=False)
        yield self._status

    def on_mount(self) -> None:
        self.set_focus(self._rows[self._first_field()].control)
        self._session.status_changed.subscribe(self, lambda _none: self._status.redraw())
        if self._external:
            self.call_later(self.action_editor, then_save=True)

    def on_unmount(self) -> None:
        # A hang-up can overtake the message that tells of the last key.
        self._take_typing()

    async def _save(self) -> Outcome | None:
        """None if nothing was saved, and the form stays open. Raises `Refusal`."""
        raise NotImplementedError

    def _go_on_from(self, outcome: Outcome) -> None:
        """An earlier state of the text has just been saved."""
        raise NotImplementedError

    def _first_field(self) -> str:
        return next(iter(self._rows))

    def _is_worth_saving(self) -> bool:
        return bool(self._edit.changed)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "enter" or not isinstance(self.focused, TextArea)

    @on(Input.Changed)
    @on(TextArea.Changed)
    @on(Chooser.Changed)
    def _take_typing(self) -> None:
        values = {name: row.control.value for name, row in self._rows.items()}
        if typed := {name: text for name, text in values.items() if text != self._shown[name]}:
            self._shown = values
            self._edit.texts |= typed
            self._tell("")
            try:
                self._edit.keep()
            except OSError as error:
                self._tell(_("No draft can be kept: {cause}").format(cause=error.strerror))

    def _show_texts(self) -> None:
        for name, row in self._rows.items():
            if (text := self._edit.texts[name]) != self._shown[name] and (
                text or not isinstance(row.control, Chooser)
            ):
                row.control.value = self._shown[name] = text
        self._status.redraw()

    def _tell(self, trouble: str) -> None:
        self._trouble = trouble
        self._status.redraw()

    def _status_line(self, width: int) -> list[Item]:
        field = self._edit.fields.get(self._edit.body)
        count: list[Span] = []
        if field:
            size = field.size(as_value(field, self._edit.texts[field.name]))
            over = field.limit is not None and size > field.limit
            words = (
                share(size, field.limit, field.unit) if field.limit else amount(size, field.unit)
            )
            count = [(_("too long:") + " " + words, "bad strong") if over else (words, "muted")]
        waiting = self._saving and self._session.progress
        news = (_("Saving") + "…", "accent") if waiting else (self._trouble, "warn")
        if width_of([news, *count]) >= width:
            count = []
        return [Item(spread([news], count, width))]

    def action_move(self, step: int) -> None:
        controls = [row.control for row in self._rows.values()]
        at = next((at for at, control in enumerate(controls) if control is self.focused), 0)
        self.set_focus(controls[(at + step) % len(controls)])

    def action_enter(self) -> None:
        self.action_save()

    def action_editor(self, *, then_save: bool = False) -> None:
        self._take_typing()
        trouble = None
        with self.app.suspend():
            try:
                run_editor(self._edit)
            except Refusal as refusal:  # raised any further, it would leave the app suspended
                trouble = say(refusal.reason)
        self._show_texts()
        if trouble:
            self._session.complain(trouble)
        elif then_save:
            self.action_save()

    @flow()
    async def action_save(self) -> None:
        if self._saving:
            return None
        self._take_typing()
        if not self._is_worth_saving():
            self._session.say(_("Nothing changed"))
            return self._finish(None)
        self._saving, typed = True, dict(self._shown)
        try:
            outcome = await self._save()
        finally:
            self._saving = False
        if outcome and typed == self._shown:
            return self._finish(outcome)
        if outcome:  # the user typed on while a lock was held
            self._go_on_from(outcome)
        return self._show_texts()

    @flow()
    async def action_cancel(self) -> None:
        self._take_typing()
        if not self._edit.has_typing:
            return self._finish(None)
        answers = {"s": _("save"), "k": _("keep as a draft"), "d": _("discard")}
        advice = [para(_("A draft is offered again when you next edit this, or start loresift."))]
        match await Choice(_("Your changes are not saved"), advice, answers).ask():
            case "s":
                self.action_save()
            case "k":
                self.dismiss(None)
            case "d":
                self._finish(None)
        return None

    def _finish(self, outcome: Outcome | None) -> None:
        self._edit.discard()
        self.dismiss(outcome)
