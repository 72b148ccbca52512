"""The plugin's write lock, with its rule for stale ones."""

import os
import sys
import time
from contextlib import AbstractContextManager
from pathlib import Path

from loresift.reason import Refusal
from loresift.sources.javascript import finite, integer, parse, stringify
from loresift.storage import files
from loresift.storage.locks import lock_file
from loresift.units import MINUTE

TIMEOUT_SECONDS = 5
STALE_AFTER = MINUTE
_MAX_BYTES = 4096


def lock_path(store: Path) -> Path:
    return store.with_name(store.name.removesuffix(".json") + ".lock")


def hold(store: Path, state_dir: Path) -> AbstractContextManager[None]:
    path = lock_path(store)
    files.make_folders(path.parent, 0o700)
    return lock_file(
        path,
        _content,
        lambda: _reclaim(path),
        timeout=TIMEOUT_SECONDS,
        pause=0.005,
        state_dir=state_dir,
    )


def read_lock(path: Path) -> bytes | None:
    try:
        return files.read_bytes(path, _MAX_BYTES)
    except Refusal:
        return None


def owner(content: bytes) -> tuple[int, float] | None:
    """The pid and the time in a lock. None for a malformed one, which is never reclaimed."""
    try:
        lock = parse(content)
    except ValueError:
        return None
    if not isinstance(lock, dict) or not (isinstance(lock.get("nonce"), str) and lock["nonce"]):
        return None
    pid, created = integer(lock.get("pid")), finite(lock.get("createdAt"))
    return (pid, created) if pid and pid > 0 and created is not None else None


def is_stale(content: bytes) -> bool:
    found = owner(content)
    return found is not None and wall_clock() - found[1] > STALE_AFTER and _is_gone(found[0])


def wall_clock() -> int:
    """Other processes judge a lock's age, so the clock that the core is handed won't do."""
    return time.time_ns() // 1_000_000


def _content() -> bytes:
    lock = {"pid": os.getpid(), "createdAt": wall_clock(), "nonce": os.urandom(8).hex()}
    return stringify(lock).encode()


def _reclaim(path: Path) -> bool:
    content = read_lock(path)
    if not (content and is_stale(content) and read_lock(path) == content):
        return False
    files.remove(path)
    return not os.path.lexists(path)


if sys.platform == "win32":

    def _is_gone(pid: int) -> bool:
        # There, `os.kill(pid, 0)` sends Ctrl+C.
        import ctypes

        query_limited_information, invalid_parameter = 0x1000, 87
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        if handle := kernel.OpenProcess(query_limited_information, False, pid & 0xFFFFFFFF):
            kernel.CloseHandle(handle)
            return False
        return ctypes.get_last_error() == invalid_parameter

else:

    def _is_gone(pid: int) -> bool:
        try:
            os.kill(pid, 0)
        except (OSError, OverflowError) as error:
            return isinstance(error, ProcessLookupError)
        return False
