"""The general questions: choose by a key, type a line, pick from a list."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from loresift.fields import Field
from loresift.reason import Refusal
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key
from loresift_tui.text.spans import Line, Para, para, spread
from loresift_tui.widgets.bars import KeyBar
from loresift_tui.widgets.inputs import LineInput
from loresift_tui.widgets.page import Page
from loresift_tui.widgets.row_list import RowList
from loresift_tui.wording import say


class Dialog[T](ModalScreen[T | None], inherit_bindings=False):
    """A framed task with a footer. Escape answers None. Await `ask` in a flow."""

    BINDINGS = [
        key("escape,ctrl+c", "cancel", N_("Close"), id="dialog.close", hint=N_("close"), rank=9)
    ]

    def __init__(self, heading: str, *, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.frame = Vertical(classes="frame")
        self.frame.border_title = Content(heading)

    def compose(self) -> ComposeResult:
        with self.frame:
            yield from self.compose_body()
            yield KeyBar()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    async def ask(self) -> T | None:
        return await self.app.push_screen_wait(self)

    def action_cancel(self) -> None:
        self.dismiss(None)


class Choice(Dialog[str]):
    """Something to read, and answers of one key each. Gives the key."""

    def __init__(
        self, heading: str, text: Iterable[Para], answers: Mapping[str, str] | None = None
    ) -> None:
        """`answers` holds each key's words."""
        super().__init__(heading, classes="brief")
        self._text = text
        bindings = [
            Binding(name, f"screen.answer({name!r})", words, id=f"answer.{name}")
            for name, words in (answers or {}).items()
        ]
        # Textual takes bindings only from a class.
        self._page: type[Page] = type("Question", (Page,), {"BINDINGS": bindings})

    def compose_body(self) -> ComposeResult:
        yield self._page(self._text)

    def action_answer(self, name: str) -> None:
        self.dismiss(name)


async def confirm(heading: str, text: Iterable[Para], verb: str) -> bool:
    return await Choice(heading, text, {"enter": verb}).ask() is not None


class Prompt(Dialog[str]):
    BINDINGS = [key("enter", "submit", N_("Confirm"), id="prompt.confirm", hint=N_("confirm"))]
    AUTO_FOCUS = "Input"

    def __init__(
        self, heading: str, advice: str, value: str = "", field: Field | None = None
    ) -> None:
        """With a `field`, it stays open until what is typed is allowed there."""
        super().__init__(heading, classes="brief")
        self._advice, self._box, self._field = advice, LineInput(value), field
        self._box.select_on_focus = True
        self._page = Page([para(advice, "muted")])
        self._page.can_focus = False

    def compose_body(self) -> ComposeResult:
        yield from (self._page, self._box.add_class("box"))

    def action_submit(self) -> None:
        try:
            if self._field:
                self._field.check(self._field.parse(self._box.value))
        except Refusal as refusal:
            self._page.show([para(self._advice, "muted"), para(say(refusal.reason), "bad")])
            self._page.refresh(layout=True)
        else:
            self.dismiss(self._box.value)


class Option[T](NamedTuple):
    label: str
    value: T
    aside: str = ""


class Picker[T](Dialog[T]):
    """A list that narrows as the user types."""

    BINDINGS = [
        key("enter", "pick", N_("Choose"), id="picker.choose", hint=N_("choose")),
        key("down,ctrl+n,tab", "step(1)", N_("Next row"), id="picker.down"),
        key("up,ctrl+p,shift+tab", "step(-1)", N_("Previous row"), id="picker.up"),
        key("pagedown", "step(10)", N_("Next page"), id="picker.next"),
        key("pageup", "step(-10)", N_("Previous page"), id="picker.previous"),
    ]

    def __init__(self, heading: str, options: Sequence[Option[T]], current: object = None) -> None:
        super().__init__(heading)
        self._options, self._typed = options, ""
        self._box = LineInput(placeholder=_("Type to narrow"))
        self._list: RowList[Option[T]] = RowList(_paint_option, id)
        self._list.can_focus = False
        values = [option.value for option in options]
        self._start = next((at for at, value in enumerate(values) if value == current), 0)

    def compose_body(self) -> ComposeResult:
        yield self._box.add_class("box")
        yield self._list

    def on_mount(self) -> None:
        self._list.show(self._options, cursor=self._start)

    def on_input_changed(self) -> None:
        if (typed := self._box.value.casefold()) == self._typed:
            return
        self._typed = typed
        found = [
            option
            for option in self._options
            if all(word in f"{option.label} {option.aside}".casefold() for word in typed.split())
        ]
        found.sort(key=lambda option: not option.label.casefold().startswith(typed))
        self._list.show(found, cursor=0, empty=[para(_("Nothing matches."), "muted")])

    def on_row_list_clicked(self) -> None:
        self.action_pick()

    def action_step(self, rows: int) -> None:
        self._list.action_step(rows)

    def action_pick(self) -> None:
        self.on_input_changed()
        if option := self._list.current:
            self.dismiss(option.value)


def _paint_option[T](option: Option[T], width: int) -> Line:
    return spread([(option.label, "")], [(option.aside, "key")], width)
