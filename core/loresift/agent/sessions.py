"""What each agent session was sent, and where it stands in its conversation."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from loresift.agent import private
from loresift.storage import files
from loresift.storage.cache import slug
lazy from loresift.stores.store import Store

MAX_SESSIONS = 50


class Message(Struct, frozen=True):
    role: Literal["user", "assistant"]
    text: str


class Sent(Struct, frozen=True):
    time: int
    text: str
    ids: tuple[str, ...]
    request: str | None = None
    picked: tuple[str, ...] | None = None


class Session(Struct):
    id: str
    host: str
    active: int = 0
    """When its host last called the hook."""
    state: Literal["idle", "working", "ended"] = "idle"
    turns: int = 0
    sent: Sent | None = None
    """The latest block."""
    sendings: int = 0
    visible: tuple[str, ...] | None = None
    """The ids sent since its context was last emptied. None if no block is in it."""
    briefed: str | None = None
    """The workspace's stamp when the baseline in its context was made."""
    briefing: str = ""
    """The latest answer that held a baseline."""
    introduced: bool = False
    """Its context says which session and project it is."""
    reminded: int = 0
    """The turn of the latest reminder."""
    request: str | None = None
    picked: tuple[str, ...] | None = None
    """The router's answer for `request`."""
    unread: tuple[Message, ...] = ()
    """What extraction has not seen yet. Kept only once the user has named a model."""
    unread_turns: int = 0

    def empty_context(self) -> None:
        self.visible, self.briefed, self.introduced = None, None, False


class Sessions:
    """A host runs one session's hooks one after another, so a file a session needs no lock."""

    def __init__(self, store: Store) -> None:
        self._folder = store.sessions_dir

    def get(self, id: str) -> Session | None:
        return private.load(self._path(id), Session)

    def save(self, session: Session) -> None:
        private.save(self._path(session.id), session)

    def recent(self) -> list[Session]:
        """The latest active first."""
        found = (private.load(path, Session) for path in self._folder.glob("*.json"))
        return sorted(filter(None, found), key=lambda session: -session.active)

    def make_room(self) -> None:
        for _, path in private.latest_first(self._folder, "*.json")[MAX_SESSIONS - 1 :]:
            files.remove(path)

    def _path(self, id: str) -> Path:
        return self._folder / f"{slug(id)}.json"
