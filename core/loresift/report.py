"""What a source has to say about a store, in shapes that any front end can show."""

from typing import Literal

from msgspec import Struct

from loresift.change import Change
from loresift.reason import Reason

type Severity = Literal["error", "warning", "note"]


class Moment(Struct, frozen=True):
    """A time in a table, which is shown as an age."""

    time: int


type Cell = str | int | float | Reason | Moment | None


class Row(Struct, frozen=True):
    cells: tuple[Cell, ...]
    ids: tuple[str, ...] = ()
    """The entries that the row leads to."""
    text: str = ""
    versus: str | None = None
    """A newer text, to show `text`'s difference from."""


class Report(Struct, frozen=True):
    """A table about a store: snapshots, a timeline, counts."""

    title: Reason
    columns: tuple[Reason, ...]
    rows: tuple[Row, ...]
    notes: tuple[Reason, ...] = ()


class Diagnosis(Struct, frozen=True):
    """One cause of trouble. `reason.code` names the check."""

    store: str
    severity: Severity
    path: str
    reason: Reason
    ids: tuple[str, ...] = ()
    """The entries that it affects."""
    fix: tuple[Change, ...] = ()
    """Changes that are safe to make unseen, if there are any."""
