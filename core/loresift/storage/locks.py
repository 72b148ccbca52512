"""Our own OS lock, and the lock files that the plugins use."""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from loresift.reason import Refusal
from loresift.storage import files

OS_LOCK_SECONDS = 30


@contextlib.contextmanager
def os_lock(path: Path, timeout: float = OS_LOCK_SECONDS) -> Iterator[None]:
    """Excludes other loresift processes. It dies with its owner, so it is never stale."""
    from filelock import FileLock, Timeout

    files.make_folders(path.parent, 0o700)
    lock = FileLock(path, mode=files.PRIVATE)
    try:
        lock.acquire(timeout, poll_interval=0.005)
    except Timeout:
        raise Refusal("lock.held", path=str(path), seconds=timeout) from None
    try:
        yield
    finally:
        lock.release()


@contextlib.contextmanager
def lock_file(
    path: Path,
    content: Callable[[], bytes],
    reclaim: Callable[[], bool],
    *,
    timeout: float,
    pause: float,
) -> Iterator[None]:
    """Holds a lock that consists in a file's existence.

    `reclaim` applies the format's rule for stale locks, and says whether it removed one.
    """
    deadline = time.monotonic() + timeout
    while not _create_filled(path, ours := content()):
        if time.monotonic() > deadline:
            raise Refusal("lock.held", path=str(path), seconds=timeout)
        if not reclaim():
            time.sleep(pause)
    try:
        yield
    finally:
        with contextlib.suppress(Refusal):
            if files.read_bytes(path) == ours:
                files.remove(path)


def _create_filled(path: Path, content: bytes) -> bool:
    """Linked into place, as a kill between creating and filling would block others for good."""
    if os.path.lexists(path):
        return False
    filled = path.with_name(files.temporary_name(path.name))
    try:
        files.create(filled, content, None)
        try:
            os.link(filled, path)
        except FileExistsError:
            raise
        except OSError:  # a file system without hard links
            files.create(path, content, None)
    except FileExistsError:
        return False
    finally:
        files.remove(filled)
    return True
