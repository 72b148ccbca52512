"""The settings that belong to loresift itself, and to no format."""

from typing import Any

from loresift.fields import Field, Setting
from loresift.reason import why
from loresift.sources.records import Record, SettingsTable, valid_settings
from loresift.storage.settings import UserSettings

# `model.key` is not listed: a change of it would put the key into the history.
TABLES = {
    "agent": (
        Field("extractTurns", "flag", True),
        Field("remindEveryNTurns", "integer", 10, low=0),
        Field("searchAllProjects", "flag", False),
    ),
    "model": (
        Field("url", "line", required=True),
        Field("name", "line", required=True),
        Field("keyVariable", "line", "LORESIFT_MODEL_KEY", required=True),
    ),
}


def own_settings(user: UserSettings) -> list[Setting]:
    """Each one's `record` is its table's name, which any store takes a `SetRecord` for."""
    listed = []
    for table, fields in TABLES.items():
        chosen = valid_settings(fields, user.table(table))
        for field in fields:
            is_chosen = field.name in chosen
            origin = why("origin.file", path=str(user.path)) if is_chosen else why("origin.default")
            listed.append(Setting(field, chosen.get(field.name, field.default), origin, table))
    return listed


def in_force(user: UserSettings, table: str) -> dict[str, Any]:
    return {each.field.name: each.value for each in own_settings(user) if each.record == table}


def own_records(user: UserSettings) -> dict[str, Record]:
    return {table: SettingsTable(user, [table], fields) for table, fields in TABLES.items()}
