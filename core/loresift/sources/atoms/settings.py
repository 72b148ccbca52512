"""The settings in force: the project's own file, else the DSH profile, else the defaults."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from loresift.change import Actor
from loresift.env import Env
from loresift.fields import Field, Setting
from loresift.reason import Problem, Refusal, why
from loresift.sources.atoms.atom import to_number
from loresift.sources.atoms.layout import Layout, parse_document, render_document
from loresift.sources.dsh import PluginRow, plugin_row
from loresift.sources.javascript import finite
from loresift.sources.records import Record, RecordPlan, check_settings, valid_settings

PLUGIN = "project-memory"
RECORD = "settings"

PER_PROJECT = (
    Field("recallBudget", "integer", 400, low=100, high=8_000),
    Field("recallLimit", "integer", 8, low=1, high=40),
    Field("routerTier", "choice", "smart", choices=("off", "smart", "always")),
    Field("routerStrategy", "choice", "task", choices=("task", "compliance", "orient")),
    Field("routerProvider", "line", "", limit=200),
    Field("routerModel", "line", "", limit=200),
)
FIELDS = (
    *PER_PROJECT,
    Field("routerDigestBudget", "integer", 900, low=200, high=8_000),
    Field("routerTimeoutMs", "integer", 20_000, low=1_000, high=600_000),
    Field("l0Budget", "integer", 300, low=80, high=4_000),
    Field("l1Budget", "integer", 1_200, low=200, high=20_000),
    Field("l2Budget", "integer", 2_000, low=200, high=40_000),
    Field("injectContext", "flag", True),
    Field("injectRecall", "flag", True),
    Field("extractOnCompaction", "flag", True),
    Field("extractUserRules", "flag", True),
)


class AtomSettings(Struct, frozen=True):
    listed: dict[str, Setting]
    profile: PluginRow
    overrides: dict[str, Any]
    """The project's file as it stands, with whatever the plugin ignores."""
    problems: tuple[Problem, ...]

    def __getitem__(self, name: str) -> Any:
        return self.listed[name].value

    def is_guess(self, name: str) -> bool:
        """The plugin takes an override unchecked, and we can't tell what this one does."""
        value = self.overrides.get(name)
        return value is not None and to_number(value) is None


def settings_key(root: str) -> str:
    return re.sub(r"[:/\\-]+", "-", root.lstrip("/\\"))


def settings_path(layout: Layout) -> Path | None:
    """The file is named after the checkout, so a store without one has none."""
    if layout.root is None:
        return None
    root = os.path.normcase(os.path.realpath(layout.root))
    return layout.settings / f"{settings_key(root)}.json"


def overrides_in(document: dict[str, Any] | None) -> dict[str, Any]:
    if document and isinstance(values := document.get("values"), dict):
        return values
    return {key: value for key, value in (document or {}).items() if key not in ("schema", "root")}


def read_settings(env: Env, layout: Layout) -> AtomSettings:
    row, path = plugin_row(env, PLUGIN), settings_path(layout)
    overrides, problems = {}, row.problems
    try:
        overrides = overrides_in(layout.document(path) if path else None)
    except Refusal as refusal:
        problems += (refusal.problem(path),)
    listed: dict[str, Setting] = {}
    for field in FIELDS:
        name, value, origin = field.name, field.default, why("origin.default")
        if (theirs := from_profile(field, row.config.get(name))) is not None:
            value, origin = theirs, why("origin.profile", path=row.files[name])
        editable = path is not None and field in PER_PROJECT
        if editable and (own := _unchecked(field, overrides.get(name))) is not None:
            value, origin = own, why("origin.file", path=str(path))
        if name == "l1Budget":
            value = max(value, listed["l0Budget"].value)
        listed[name] = Setting(field, value, origin, RECORD if editable else None, not editable)
    return AtomSettings(listed, row, overrides, problems)


def from_profile(field: Field, value: Any) -> Any:
    """The plugin truncates and clamps the profile's numbers. None if it ignores the value."""
    if field.low is not None and field.high is not None and (number := finite(value)) is not None:
        return int(min(max(number, field.low), field.high))
    return valid_settings([field], {field.name: value}).get(field.name)


def _unchecked(field: Field, value: Any) -> Any:
    if field.type != "integer":
        return value if isinstance(value, str) else None
    number = None if value is None else to_number(value)
    return None if number is None else max(0, int(number))


class ProjectSettings(Record):
    """The project's overrides. Like the plugin, we never overwrite a file that doesn't parse."""

    def __init__(self, layout: Layout, path: Path) -> None:
        self._layout, self._path = layout, path
        self._data: bytes | None = None

    def read(self) -> Mapping[str, Any]:
        self._data = self._layout.read(self._path)
        return overrides_in(parse_document(self._data, self._path))

    def plan(self, values: Mapping[str, Any], now: int, actor: Actor) -> RecordPlan:
        document = parse_document(self._data, self._path) or {}
        stored = overrides_in(document)
        # A key that the plugin ignores can still be removed.
        checked = {k: v for k, v in values.items() if v is not None or k not in stored}
        check_settings(PER_PROJECT, checked)
        kept = {key: value for key, value in {**stored, **values}.items() if value is not None}
        others = document if isinstance(document.get("values"), dict) else {}
        root = Path(os.path.realpath(self._layout.root or "")).as_posix()
        after = render_document({"schema": 1, "root": root, **others, "values": kept})
        write = self._layout.write(self._path, self._data, after if kept else None, shared=True)
        return RecordPlan(values, [write])
