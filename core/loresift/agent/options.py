"""How a store is served. Its own settings count where it declares them; the rest are the user's."""

import msgspec
from msgspec import Struct, field

from loresift.fields import Field
from loresift.sources.records import valid_settings
from loresift.storage.settings import UserSettings
from loresift.stores.own_settings import in_force
lazy from loresift.stores.store import Store

TOOL_NAME = "memory"
_KEY = Field("key", "line", required=True)


class Options(Struct, frozen=True):
    search_all_projects: bool = field(name="searchAllProjects")
    remind_every: int = field(name="remindEveryNTurns")
    extract_turns: bool = field(name="extractTurns")
    tool_enabled: bool = field(default=True, name="toolEnabled")
    tool_name: str = field(default=TOOL_NAME, name="toolName")
    extract: bool = field(default=True, name="autoExtract.enabled")
    extract_summaries: bool = field(default=True, name="extractOnCompaction")
    extract_every: int = field(default=1, name="autoExtract.everyNTurns")
    min_turn_chars: int = field(default=200, name="autoExtract.minTurnChars")
    max_input_bytes: int = field(default=32_768, name="autoExtract.maxInputBytes")
    max_per_turn: int = field(default=3, name="autoExtract.maxEntriesPerTurn")
    extract_ms: int = field(default=20_000, name="autoExtract.timeoutMs")
    router_strategy: str = field(default="task", name="routerStrategy")
    router_ms: int = field(default=20_000, name="routerTimeoutMs")

    @property
    def reads_turns(self) -> bool:
        return self.extract and self.max_per_turn > 0 and self.extract_turns

    @property
    def reads_summaries(self) -> bool:
        return self.extract and self.max_per_turn > 0 and self.extract_summaries


def read_options(store: Store) -> Options:
    source = store.source
    # Only the declared types pass, as a repository can hold some of a store's settings.
    settings = source.settings(store.snapshot)
    values = valid_settings(
        [setting.field for setting in settings],
        {setting.field.name: setting.value for setting in settings},
    )
    return msgspec.convert(values | in_force(source.user, "agent"), Options)


class Route(Struct, frozen=True):
    """Where a model is asked. It comes from the user's own settings file, and nowhere else."""

    url: str
    name: str
    key_variable: str = field(name="keyVariable")
    key: str | None = None

    def __repr__(self) -> str:
        return f"<Route {self.name}>"


def read_route(user: UserSettings) -> Route | None:
    values = in_force(user, "model") | valid_settings([_KEY], user.table("model"))
    return msgspec.convert(values, Route) if values["url"] and values["name"] else None
