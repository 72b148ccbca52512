"""The machine as the core is handed it: folders, variables and a clock."""

import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from msgspec import Struct
lazy from platformdirs import PlatformDirs


def _wall_clock() -> int:
    return time.time_ns() // 1_000_000


class Env(Struct, frozen=True):
    home: Path
    variables: Mapping[str, str]
    config_dir: Path
    cache_dir: Path
    """Can be deleted at any time."""
    state_dir: Path
    runtime_dir: Path
    clock: Callable[[], int] = _wall_clock

    @classmethod
    def of_user(cls) -> Env:
        dirs = PlatformDirs("loresift", appauthor=False)
        # Hosts strip XDG_RUNTIME_DIR from some of their children, yet hook, tool and app must
        # agree on the folder; and its usual fallback, /tmp, is shared with other users.
        runtime = dirs.user_state_path / "run"
        return cls(
            Path.home(),
            os.environ,
            dirs.user_config_path,
            dirs.user_cache_path,
            dirs.user_state_path,
            runtime,
        )

    @classmethod
    def under(cls, home: Path, clock: Callable[[], int] = _wall_clock) -> Env:
        """A world of its own, which never sees the user's folders."""
        state = home / ".local/state/loresift"
        config, cache = home / ".config/loresift", home / ".cache/loresift"
        return cls(home, {}, config, cache, state, state / "run", clock)
