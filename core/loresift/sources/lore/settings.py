"""Lore's settings: from the plugin's row in the DSH profile, else ours, else the defaults."""

from typing import Any

from msgspec import Struct

from loresift.env import Env
from loresift.fields import Field, Setting
from loresift.reason import Problem, why
from loresift.sources.dsh import plugin_row
from loresift.sources.records import dotted, valid_settings
from loresift.storage.settings import UserSettings

PLUGIN = "dsh-dhe-lore"
TABLE = "lore"
RECORD = "settings"

FIELDS = (
    Field("maxInjectBytes", "integer", 16_384, low=0),
    Field("maxEntryBytes", "integer", 2_048, low=1),
    Field("injectEnabled", "flag", True),
    Field("injectSummaryOnly", "flag", False),
    Field("toolEnabled", "flag", True),
    Field("toolName", "line", "memory", required=True, limit=64),
    Field("memoryDir", "line", ".dsh/lore", required=True),
    Field("projectRootMarkers", "list", (".git",)),
    Field("autoExtract.enabled", "flag", True),
    Field("autoExtract.everyNTurns", "integer", 1, low=1),
    Field("autoExtract.minTurnChars", "integer", 200, low=0),
    Field("autoExtract.maxInputBytes", "integer", 32_768, low=1),
    Field("autoExtract.maxEntriesPerTurn", "integer", 3, low=0),
    Field("autoExtract.timeoutMs", "integer", 20_000, low=1),
)


class LoreSettings(Struct, frozen=True):
    listed: dict[str, Setting]
    problems: tuple[Problem, ...]
    ignored: tuple[Problem, ...]
    """Values that are not allowed, and names that are misspelt."""

    def __getitem__(self, name: str) -> Any:
        return self.listed[name].value


def read_settings(env: Env, user: UserSettings) -> LoreSettings:
    row = plugin_row(env, PLUGIN)
    theirs = valid_settings(FIELDS, row.config)
    table = dict(dotted(user.table(TABLE)))
    ours = valid_settings(FIELDS, table)
    listed = {}
    for field in FIELDS:
        name = field.name
        if name in theirs:
            setting = Setting(field, theirs[name], why("origin.profile", path=row.files[name]))
        elif name in ours:
            setting = Setting(field, ours[name], why("origin.file", path=str(user.path)), RECORD)
        else:
            setting = Setting(field, field.default, why("origin.default"), RECORD)
        listed[name] = setting
    ignored = [
        Problem(path, why("lore.setting-ignored", name=field.name, path=path))
        for field in FIELDS
        for given, valid, path in (
            (row.config, theirs, row.files.get(field.name, "")),
            (table, ours, str(user.path)),
        )
        if given.get(field.name) is not None and field.name not in valid
    ]
    ignored += [
        Problem(str(user.path), why("lore.setting-unknown", name=name, path=str(user.path)))
        for name in table
        if name not in listed
    ]
    return LoreSettings(listed, row.problems, tuple(ignored))
