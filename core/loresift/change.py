"""Changes as values, and the record of what they did."""

from typing import Any, Literal

from msgspec import Struct

from loresift.entry import Draft, Entry
from loresift.reason import Reason, Refusal
from loresift.selection import Move

PIN, UNPIN, RETIRE, RESTORE, PROMOTE = "pin", "unpin", "retire", "restore", "promote"
"""The verbs that mean something in every format. A source may declare more."""

REDACTED = "[redacted]"


class Add(Struct, frozen=True):
    store: str
    draft: Draft
    supersedes: str | None = None
    force: bool = False
    """Keep it although it duplicates an entry."""


class Update(Struct, frozen=True):
    store: str
    id: str
    fields: dict[str, Any]
    base: Entry | None = None
    """The version that was edited. If one of `fields` has moved on since, that is a conflict."""


class Forget(Struct, frozen=True):
    store: str
    id: str
    base: Entry | None = None
    """The version that was judged. If its text has moved on since, that is a conflict."""


class Act(Struct, frozen=True):
    """Do to an entry whatever its format needs for `verb`."""

    store: str
    id: str
    verb: str


class Supersede(Struct, frozen=True):
    store: str
    id: str
    by: str


class SetRecord(Struct, frozen=True):
    """Change keys of something that isn't an entry: settings, state, verdicts. None resets."""

    store: str
    record: str
    values: dict[str, Any]
    base: dict[str, Any] | None = None
    """Values that the record must still have."""


class Redact(Struct, frozen=True):
    """Erase secret values from a store and from all our copies. It can't be undone."""

    store: str
    secrets: tuple[str, ...]


type Change = Add | Update | Forget | Act | Supersede | SetRecord | Redact


def replace_file(store: str, path: object, old: str | None, new: str | None) -> SetRecord:
    """The change that creates, rewrites or deletes one whole file, undoably."""
    return SetRecord(store, f"file:{path}", {"text": new}, {"text": old})


class Version(Struct, frozen=True):
    """An entry, with all that it takes to put it back exactly."""

    entry: Entry
    raw: str
    """Its stored form. Equal text means that nobody has touched it."""
    place: Any = None
    """JSON that the source understands: position, file mode and time."""


class Delta(Struct, frozen=True):
    """What a step did to one id. None stands for absent."""

    id: str
    before: Version | None
    after: Version | None

    @property
    def entry(self) -> Entry:
        version = self.after or self.before
        assert version is not None
        return version.entry


class RecordDelta(Struct, frozen=True):
    """The keys that a step changed in one record."""

    record: str
    before: dict[str, Any]
    after: dict[str, Any]


class Actor(Struct, frozen=True):
    kind: Literal["person", "agent"] = "person"
    via: str = "python"
    """app, command, python, tool or extraction."""
    session: str | None = None


class Step(Struct, frozen=True):
    """One entry of the history. A batch is one step, even across stores."""

    id: str
    time: int
    actor: Actor
    label: str
    """What was asked for: add, update, forget, a verb, review, fix…"""
    action: Literal["do", "undo", "redo"] = "do"
    reverts: str | None = None
    undoable: bool = True
    complete: bool = True
    """False if a crash or a failed write left only part of it on disk."""
    count: int = 0
    subject: str = ""
    """The label of the first entry, or the name of the first record, that it changed."""
    targets: int = 1
    """How many entries it was asked to change. `count` also has those that changed with them."""


class Result(Struct, frozen=True):
    """What became of one change, or of one delta that was to be reverted."""

    change: Change | Delta | RecordDelta
    entry: Entry | None = None
    """The entry afterwards; an edit may have given it a new id."""
    refusal: Refusal | None = None


class Outcome(Struct, frozen=True):
    results: tuple[Result, ...] = ()
    step: Step | None = None
    """None if nothing was written."""
    moves: tuple[Move, ...] = ()
    """What entered or left the context."""
    notes: tuple[Reason, ...] = ()

    @property
    def refusals(self) -> list[Refusal]:
        return [result.refusal for result in self.results if result.refusal]

    @property
    def entries(self) -> list[Entry]:
        return [result.entry for result in self.results if result.entry]

    def or_raise(self) -> Outcome:
        for refusal in self.refusals:
            raise refusal
        return self
