"""A memory, in the one shape that every format is read into."""

from typing import Any, Literal

from msgspec import Struct, field

type Origin = Literal["tool", "auto", "unknown"]
type Key = tuple[str, str]
"""(store key, id): an id alone is not unique."""

ACTIVE = "active"
SUPERSEDED = "superseded"


class _Memory(Struct, frozen=True, gc=False):
    title: str = ""
    body: str = ""
    tags: tuple[str, ...] = ()
    refs: tuple[str, ...] = ()
    kind: str = ""
    status: str = ACTIVE
    pinned: bool = False
    superseded_by: str | None = None
    session: str | None = None
    """The agent session that wrote it."""
    extra: dict[str, Any] = field(default_factory=dict)
    """Fields that only some formats have, as plain scalars. Never mutated."""

    def value(self, name: str) -> Any:
        """A field by name, common or extra. None if there is no such field."""
        return getattr(self, name) if name in self.__struct_fields__ else self.extra.get(name)

    @property
    def label(self) -> str:
        """What to call it in one line: the title, else the body's first line."""
        return self.title or self.body.lstrip()[:300].partition("\n")[0]


class Entry(_Memory, frozen=True, gc=False):
    """A memory as it is stored."""

    store: str = ""
    id: str = ""
    path: str = ""
    origin: Origin = "unknown"
    created: int = 0
    updated: int = 0

    @property
    def key(self) -> Key:
        return self.store, self.id


class Draft(_Memory, frozen=True, gc=False):
    """A memory that is not stored yet. An import brings its own id and times."""

    origin: Origin = "tool"
    id: str | None = None
    created: int | None = None
    updated: int | None = None
