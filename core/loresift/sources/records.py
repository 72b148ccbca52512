"""Things besides entries that a change can target: settings, state, verdicts, a whole file."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from msgspec import Struct

from loresift.change import Actor
from loresift.fields import Field
from loresift.reason import Reason, Refusal
from loresift.storage import files
from loresift.storage.files import FileWrite
from loresift.storage.settings import UserSettings


class RecordPlan(Struct, frozen=True):
    values: Mapping[str, Any]
    """What the keys that change will hold. Leave out counters and times, which undo moves on."""
    writes: Sequence[FileWrite]
    notes: Sequence[Reason] = ()


class Record(ABC):
    """A mapping of JSON values on disk. A key that is absent reads as None."""

    def lock(self) -> AbstractContextManager[None]:
        return nullcontext()

    @abstractmethod
    def read(self) -> Mapping[str, Any]:
        """What is stored now. Raises `Refusal` if that can't be read."""

    @abstractmethod
    def plan(self, values: Mapping[str, Any], now: int, actor: Actor) -> RecordPlan:
        """Check the values and work out the writes, writing nothing."""


class FileRecord(Record):
    """One file, as the key `text`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._read: bytes | None = None

    def read(self) -> Mapping[str, Any]:
        self._read = data = files.read_bytes(self._path, files.MAX_STORE_BYTES)
        return {"text": None if data is None else data.decode("utf-8", "surrogateescape")}

    def plan(self, values: Mapping[str, Any], now: int, actor: Actor) -> RecordPlan:
        text = values["text"]
        after = None if text is None else text.encode("utf-8", "surrogateescape")
        return RecordPlan(values, [FileWrite(self._path, self._read, after)])


class SettingsTable(Record):
    """One table of the user's own settings."""

    def __init__(self, user: UserSettings, names: Sequence[str], fields: Sequence[Field]) -> None:
        self._user, self._names, self._fields = user, names, fields

    def lock(self) -> AbstractContextManager[None]:
        return self._user.lock()

    def read(self) -> Mapping[str, Any]:
        return dict(dotted(self._user.table(*self._names)))

    def plan(self, values: Mapping[str, Any], now: int, actor: Actor) -> RecordPlan:
        check_settings(self._fields, values)
        by_path = {(*self._names, *name.split(".")): value for name, value in values.items()}
        return RecordPlan(values, [self._user.plan(by_path)])


def dotted(table: object) -> Iterator[tuple[str, Any]]:
    """The values of nested tables, under their keys joined by dots."""
    for key, value in table.items() if isinstance(table, dict) else ():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", item) for inner, item in value.items())
        else:
            yield str(key), value


def check_settings(fields: Sequence[Field], values: Mapping[str, Any]) -> None:
    declared = {field.name: field for field in fields}
    for name, value in values.items():
        if name not in declared:
            raise Refusal("settings.unknown", name=name, choices=tuple(declared))
        if value is not None:
            declared[name].check(value)


def valid_settings(fields: Sequence[Field], values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the values that are declared and allowed."""
    valid = {}
    for field in fields:
        if (value := values.get(field.name)) is not None:
            try:
                field.check(value)
            except Refusal:
                continue
            valid[field.name] = value
    return valid
