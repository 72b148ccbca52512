"""When each store was last looked at, for `is:new`."""

from loresift.storage import cache
from loresift.stores.store import Store

_FILE = "visit"


class Visits:
    def __init__(self) -> None:
        self._before_this: dict[str, int] = {}

    def previous(self, store: Store) -> int:
        """Zero if there was none, so that everything is new."""
        if store.key in self._before_this:
            return self._before_this[store.key]
        return int(cache.load(store.state_dir / _FILE) or 0)

    def note(self, store: Store, now: int) -> None:
        """What is new stays so for the rest of this visit."""
        self._before_this[store.key] = self.previous(store)
        cache.save(store.state_dir / _FILE, now)
