"""Memoir's settings: from its settings file, else its row in the DSH profile, else the defaults."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from loresift.change import Actor
from loresift.fields import Field, Setting
from loresift.reason import Reason, Refusal, why
from loresift.sources.dsh import PluginRow
from loresift.sources.javascript import integer, stringify
from loresift.sources.memoir.document import load_json
from loresift.sources.memoir.languages import LANGUAGES
from loresift.sources.records import Record, RecordPlan, check_settings, valid_settings
from loresift.storage import files
from loresift.storage.files import FileWrite

PLUGIN = "dsh-memoir"
NAME = "dsh-memoir.settings.json"
RECORD = "settings"
VERSION = 3

FIELDS = (
    Field("language", "choice", "zh", choices=tuple(LANGUAGES)),
    Field("announceToAgent", "flag", True),
    Field("autoDistill", "flag", True),
    Field("autoDistillEvery", "integer", 1, low=1),
    Field("autoDistillCooldownMin", "number", 0, low=0),
    Field("autoDistillMinTools", "integer", 1, low=1),
    Field("hotMemoryTokens", "integer", 900, low=1),
    Field("hotMemoryMaxTokens", "integer", 1200, low=1),
    Field("readDefaultLimit", "integer", 8, low=1),
    Field("readMaxLimit", "integer", 30, low=1),
    Field("sessionSnapshotMax", "integer", 128, low=1),
    Field("queryCacheSize", "integer", 128, low=1),
)
_DEFAULTS = {field.name: field.default for field in FIELDS}
_VERSION_1 = tuple(name for name in _DEFAULTS if name.startswith("autoDistill"))
_AT_MOST = (("hotMemoryTokens", "hotMemoryMaxTokens"), ("readDefaultLimit", "readMaxLimit"))


class MemoirSettings(Struct, frozen=True):
    path: Path
    row: PluginRow
    from_profile: dict[str, Any]
    from_file: dict[str, Any]
    ignored: Reason | None = None
    """Why the plugin ignores the whole file, if it does."""

    def __getitem__(self, name: str) -> Any:
        return self.from_file.get(name, self.from_profile.get(name, _DEFAULTS[name]))

    def listed(self) -> list[Setting]:
        return [
            Setting(field, self[field.name], self._origin(field.name), RECORD, needs_restart=True)
            for field in FIELDS
        ]

    def _origin(self, name: str) -> Reason:
        if name in self.from_file:
            return why("origin.file", path=str(self.path))
        if name in self.from_profile:
            return why("origin.profile", path=self.row.files[name])
        return why("origin.default")


def read_settings(path: Path, row: PluginRow) -> MemoirSettings:
    profile = valid_settings(FIELDS, row.config)
    try:
        data = files.read_bytes(path)
        values = {} if data is None else applied(data, path, profile)
    except Refusal as refusal:
        return MemoirSettings(path, row, profile, {}, refusal.reason)
    return MemoirSettings(path, row, profile, values)


def applied(data: bytes, path: Path, profile: Mapping[str, Any]) -> dict[str, Any]:
    """What the plugin takes from a file. Refuses one that it would ignore."""
    document = _load(data, path)
    version, values = integer(document.get("version")), _values(document)
    if version not in range(1, VERSION + 1):
        raise Refusal("memoir.settings-version", path=str(path), newest=VERSION)
    if version == 1 and (missing := [name for name in _VERSION_1 if name not in values]):
        raise Refusal("memoir.settings-incomplete", names=missing)
    if not values:
        raise Refusal("memoir.settings-none")
    _check(values, profile)
    return values


def repaired(data: bytes, path: Path) -> bytes:
    """The file without a byte order mark, and with a version. Raises `Refusal`."""
    return _serialize({"version": VERSION, **_load(_without_bom(data), path)})


class SettingsFile(Record):
    """Only the keys that were set are written, so the others still follow the profile."""

    def __init__(self, path: Path, profile: Mapping[str, Any]) -> None:
        self._path, self._profile = path, profile
        self._data: bytes | None = None
        self._document: dict[str, Any] = {}

    def read(self) -> Mapping[str, Any]:
        self._data = data = files.read_bytes(self._path)
        self._document = _load(_without_bom(data), self._path) if data and data.strip() else {}
        if (integer(self._document.get("version")) or 0) > VERSION:
            raise Refusal("memoir.settings-version", path=str(self._path), newest=VERSION)
        return _values(self._document)

    def plan(self, values: Mapping[str, Any], now: int, actor: Actor) -> RecordPlan:
        check_settings(FIELDS, values)
        merged = {**_values(self._document), **values}
        kept = {name: merged[name] for name in _DEFAULTS if merged.get(name) is not None}
        _check(kept, self._profile)
        unknown = {k: v for k, v in self._document.items() if k not in (*_DEFAULTS, "version")}
        after = _serialize({"version": VERSION, **kept, **unknown}) if kept or unknown else None
        write = FileWrite(self._path, self._data, after, 0o644, shared=True)
        return RecordPlan(values, [write], [why("memoir.restart")])


def _load(data: bytes, path: Path) -> dict[str, Any]:
    document = load_json(data, str(path))
    if not isinstance(document, dict):
        raise Refusal("memoir.settings-none")
    return document


def _values(document: Mapping[str, Any]) -> dict[str, Any]:
    names = _VERSION_1 if integer(document.get("version")) == 1 else _DEFAULTS
    values = {name: document[name] for name in names if name in document}
    return values | {name: n for name, value in values.items() if (n := integer(value)) is not None}


def _check(values: Mapping[str, Any], profile: Mapping[str, Any]) -> None:
    for field in FIELDS:
        if field.name in values:
            field.check(values[field.name])
    in_force = {**_DEFAULTS, **profile, **values}
    for low, high in _AT_MOST:
        if in_force[low] > in_force[high]:
            raise Refusal(
                "memoir.settings-order",
                low=low,
                value=in_force[low],
                high=high,
                limit=in_force[high],
            )


def _without_bom(data: bytes) -> bytes:
    return data.removeprefix("\ufeff".encode())


def _serialize(document: Mapping[str, Any]) -> bytes:
    return stringify(document, indent=True).encode() + b"\n"
