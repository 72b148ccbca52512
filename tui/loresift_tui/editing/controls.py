"""The widget for each type of field. Each holds its value as text."""

from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Label, TextArea

from loresift.fields import Field
from loresift_tui.editing.field_text import from_outside
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key
from loresift_tui.text.spans import Span, fit, width_of
from loresift_tui.widgets.inks import Inked
from loresift_tui.widgets.inputs import LineInput
from loresift_tui.wording import name_of


class BodyArea(TextArea):
    def __init__(self, text: str) -> None:
        super().__init__(text, compact=True, highlight_cursor_line=False)
        self.cursor_blink = False

    def on_mount(self) -> None:
        if self.document.line_count < self.app.size.height // 2:
            self.move_cursor(self.document.end)

    def on_paste(self, event: events.Paste) -> None:
        event.text = from_outside(event.text)

    @property
    def value(self) -> str:
        return self.text

    @value.setter
    def value(self, text: str) -> None:
        self.replace(text, (0, 0), self.document.end)


class Chooser(Inked, can_focus=True):
    """A few choices side by side."""

    BINDINGS = [
        key("right,space,l", "step(1)", N_("Next choice"), id="choice.next", hint=N_("change")),
        key("left,h", "step(-1)", N_("Previous choice"), id="choice.previous"),
    ]

    class Changed(Message):
        pass

    def __init__(self, choices: dict[str, str], value: str) -> None:
        """`choices` holds the words for each value."""
        super().__init__()
        self._choices, self._value = choices, value

    @property
    def value(self) -> str:
        return self._value

    @value.setter
    def value(self, value: str) -> None:
        self._value = value
        self.refresh()
        self.post_message(self.Changed())

    def render_line(self, y: int) -> Strip:
        return self.strip(fit(list(self._spans().values()), self.size.width), self.size.width)

    def on_click(self, event: events.Click) -> None:
        x = event.get_content_offset_capture(self).x
        for value, span in self._spans().items():
            if (x := x - width_of([span])) < 0:
                self.value = value
                return

    def _spans(self) -> dict[str, Span]:
        """Of each choice in sight."""
        # A value that the format doesn't declare stays on offer until it is changed.
        choices = {**self._choices, self._value: self._choices.get(self._value, self._value or "-")}
        chosen = "tab" if self.has_focus else "strong"
        line = [
            (f"[{words}]", chosen) if value == self._value else (f" {words} ", "faint")
            for value, words in choices.items()
        ]
        at = list(choices).index(self._value)
        while at and width_of(line[: at + 1]) >= self.size.width:
            line, at = line[1:], at - 1
        return dict(zip(list(choices)[-len(line) :], line, strict=True))

    def action_step(self, step: int) -> None:
        values = list(self._choices)
        at = values.index(self._value) + step if self._value in values else 0
        self.value = values[at % len(values)]


type Control = BodyArea | Chooser | LineInput


def control_for(field: Field, text: str) -> Control:
    match field.type:
        case "text":
            return BodyArea(text)
        case "flag":
            return Chooser({"false": _("no"), "true": _("yes")}, text or "false")
        case "choice":
            return Chooser({choice: name_of(choice) or "-" for choice in field.choices}, text)
    return LineInput(text, _("separated by commas") * (field.type == "list"))


class FieldRow(Widget):
    def __init__(self, field: Field, text: str) -> None:
        super().__init__(classes="field tall" if field.type == "text" else "field")
        self._label = Label(Content(name_of(field.name)))
        self.control = control_for(field, text)

    def compose(self) -> ComposeResult:
        yield from (self._label, self.control)
