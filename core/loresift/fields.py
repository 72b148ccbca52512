"""What a source declares about a field, from which forms, options and checks follow."""

from typing import Any, Literal

from msgspec import Struct

from loresift.reason import Reason, Refusal
from loresift.units import utf8_size, utf16_size

type FieldType = Literal["line", "text", "list", "choice", "integer", "number", "flag"]

_TRUE = frozenset({"true", "yes", "y", "on", "1"})
_FALSE = frozenset({"false", "no", "n", "off", "0"})


def is_true(word: str) -> bool:
    return word.lower() in _TRUE


def split_list(text: str) -> tuple[str, ...]:
    """The items of a typed list, which Chinese keyboards separate with their own commas."""
    items = text.replace("，", ",").replace("、", ",").split(",")
    return tuple(item.strip() for item in items if item.strip())


class Field(Struct, frozen=True):
    name: str
    type: FieldType
    default: Any = None
    required: bool = False
    choices: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None
    """The largest number, or the most items in a list."""
    limit: int | None = None
    """The largest text, or list item, in `unit`."""
    unit: Literal["bytes", "characters"] = "characters"

    def size(self, text: str) -> int:
        return utf8_size(text) if self.unit == "bytes" else utf16_size(text)

    def parse(self, text: str) -> Any:
        """The value that a person means by typing `text`."""
        word = text.strip().lower()
        match self.type:
            case "list":
                return split_list(text)
            case "choice":
                return next((choice for choice in self.choices if choice.lower() == word), word)
            case "flag" if word in _TRUE | _FALSE:
                return word in _TRUE
            case "integer" | "number":
                try:
                    return int(word) if self.type == "integer" else float(word)
                except ValueError:
                    raise Refusal("field.not-a-number", field=self.name, value=text) from None
        return text

    def check(self, value: Any) -> None:
        """Refuse a value that the format can't hold. Nothing is ever cut to fit."""
        match self.type:
            case "line" | "text" if isinstance(value, str):
                self._check_text(value)
            case "list" if isinstance(value, tuple | list) and all(type(i) is str for i in value):
                if self.high is not None and len(value) > self.high:
                    raise Refusal("field.too-many", field=self.name, limit=int(self.high))
                for item in value:
                    self._check_text(item)
            case "choice":
                if value not in self.choices:
                    raise Refusal(
                        "field.not-a-choice", field=self.name, value=value, choices=self.choices
                    )
            case "integer" if type(value) is int:
                self._check_range(value)
            case "number" if type(value) in (int, float) and value - value == 0:  # so, finite
                self._check_range(value)
            case "integer" | "number" if isinstance(value, str):
                raise Refusal("field.quoted-number", field=self.name)
            case "flag" if isinstance(value, bool):
                pass
            case _:
                raise Refusal("field.wrong-type", field=self.name, value=str(value))

    def _check_text(self, text: str) -> None:
        if self.required and not text.strip():
            raise Refusal("field.empty", field=self.name)
        if self.limit is not None and (size := self.size(text)) > self.limit:
            raise Refusal(
                "field.too-long", field=self.name, size=size, limit=self.limit, unit=self.unit
            )

    def _check_range(self, value: float) -> None:
        if self.low is not None and value < self.low:
            raise Refusal("field.too-low", field=self.name, limit=self.low)
        if self.high is not None and value > self.high:
            raise Refusal("field.too-high", field=self.name, limit=self.high)


class Setting(Struct, frozen=True):
    """A value in force, and where it came from."""

    field: Field
    value: Any
    origin: Reason
    record: str | None = None
    """The record that a `SetRecord` changes it in, under `field.name`. None: read-only."""
    needs_restart: bool = False
