"""Our own OS lock, and the lock files that the plugins use."""

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from pathlib import Path

lazy from filelock import FileLock, Timeout

from loresift.reason import Refusal
from loresift.storage import files
from loresift.storage.cache import slug

OS_LOCK_SECONDS = 30


@contextlib.contextmanager
def os_lock(path: Path, timeout: float = OS_LOCK_SECONDS) -> Iterator[None]:
    """Excludes other loresift processes. It dies with its owner, so it is never stale."""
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
    state_dir: Path,
) -> Iterator[None]:
    """Holds a lock that consists in a file's existence.

    `reclaim` applies the format's rule for stale locks, and says whether it removed one.
    Our own need not wait for that: a copy in `state_dir` proves that a dead loresift left it.
    """
    name = slug(os.path.join(os.path.realpath(path.parent), path.name))
    claim = state_dir / "locks" / f"{name}.claim"
    filled = path.with_name(f"{path.name}.{slug(str(claim))}.tmp")
    with os_lock(claim.with_suffix(".lock")):
        _release(path, claim)
        files.remove(filled)
        try:
            deadline = time.monotonic() + timeout
            while os.path.lexists(path) or not _create_filled(path, content(), claim, filled):
                if time.monotonic() > deadline:
                    raise Refusal("lock.held", path=str(path), seconds=timeout)
                if not reclaim():
                    time.sleep(pause)
            yield
        finally:
            _release(path, claim)


def _release(path: Path, claim: Path) -> None:
    """Only a lock that is still ours, as the other writer steals one that it thinks is stale."""
    with contextlib.suppress(Refusal):
        if (ours := files.read_bytes(claim)) and files.read_bytes(path) == ours:
            files.remove(path)
    files.remove(claim)


def _create_filled(path: Path, content: bytes, claim: Path, filled: Path) -> bool:
    """Linked into place, as a kill between creating and filling would block others for good."""
    files.remove(claim)
    files.create(claim, content, files.PRIVATE)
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
