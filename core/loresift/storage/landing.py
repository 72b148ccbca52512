"""Puts a set of file writes on disk beside another writer who may take no lock."""

import contextlib
import errno
import os
from collections.abc import Callable, Sequence
from pathlib import Path
lazy from concurrent.futures import ThreadPoolExecutor

from loresift.reason import Refusal
from loresift.storage import files
from loresift.storage.files import FileWrite

_THREADS = 16


class Raced(Exception):
    """Someone else changed a file after it was read."""


class Landing:
    """Every new file is written out before the first rename, so a full disk changes nothing."""

    def __init__(self, writes: Sequence[FileWrite]) -> None:
        self.staged = [_Staged(write) for write in writes]
        self.landed: list[_Staged] = []
        self.failed: list[tuple[FileWrite, OSError]] = []
        """Derived files that could not be written."""

    def missing_folders(self) -> list[Path]:
        """The folders that landing will create, deepest first."""
        parents = {item.target.parent for item in self.staged if item.write.after is not None}
        missing = {path for top in parents for path in (top, *top.parents) if not path.exists()}
        return sorted(missing, reverse=True)

    def land(self) -> None:
        """Raises `Raced` with what had landed taken back, or `OSError` with it left in place."""
        try:
            ready = [item for item in self.staged if self._attempt(item, stage=True)]
            _for_each(
                files.sync, [item.temporary for item in ready if item.write.after is not None]
            )
            self.landed.extend(item for item in ready if self._attempt(item, stage=False))
        except Raced:
            self._take_back()
            raise
        finally:
            _for_each(files.remove, [i.temporary for i in self.staged if not i.holds_theirs])
            for folder in {item.target.parent for item in self.landed}:
                files.sync(folder)

    def _attempt(self, item: _Staged, *, stage: bool) -> bool:
        try:
            item.stage() if stage else item.swap()
        except Raced:
            if not item.write.derived:
                raise
            return False  # the other writer has just rebuilt it
        except OSError as error:
            if not item.write.derived:
                raise
            self.failed.append((item.write, error))
            return False
        return True

    def _take_back(self) -> None:
        for item in reversed(self.landed.copy()):
            write = item.write
            old = item.old_status
            mode, mtime = (old.st_mode & 0o777, old.st_mtime_ns) if old else (None, None)
            back = FileWrite(write.path, write.after, write.before, mode, mtime, link=item.old_link)
            with contextlib.suppress(Raced):
                Landing([back]).land()
                self.landed.remove(item)


class _Staged:
    def __init__(self, write: FileWrite) -> None:
        self.write = write
        # A link stays a link: what it points to is replaced.
        follow = write.after is not None and write.path.is_symlink()
        self.target = write.path.resolve() if follow else write.path
        name = write.temporary or files.temporary_name(self.target.name)
        self.temporary = self.target.with_name(name)
        self.old_status: os.stat_result | None = None
        self.old_link: str | None = None
        self.holds_theirs = False

    def stage(self) -> None:
        write = self.write
        if write.before is not None:
            try:
                self.old_status = self.target.stat()
            except FileNotFoundError:
                raise Raced from None
            if not os.access(self.target, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(write.path))
        if write.after is None:
            self.old_link = files.link_of(self.target)
            return
        files.make_folders(self.target.parent)
        if write.link:
            self.temporary.symlink_to(write.link)
            return
        files.create(self.temporary, write.after, write.mode, self.old_status)
        if write.mtime_ns is not None:
            os.utime(self.temporary, ns=(write.mtime_ns, write.mtime_ns))

    def swap(self) -> None:
        if self.write.after is not None:
            if not self._is_as_read(self.target):
                raise Raced
            files.rename(self.temporary, self.target)
            return
        # Moved aside before it is compared, so that the bytes deleted are the bytes journaled.
        try:
            files.rename(self.target, self.temporary)
        except FileNotFoundError:
            raise Raced from None
        if not self._is_as_read(self.temporary):
            self.holds_theirs = True
            if not os.path.lexists(self.target):
                files.rename(self.temporary, self.target)
            raise Raced

    def _is_as_read(self, path: Path) -> bool:
        try:
            return files.read_bytes(path, len(self.write.before or b"")) == self.write.before
        except Refusal:
            return False


def _for_each(action: Callable[[Path], None], paths: Sequence[Path]) -> None:
    """Flushing and deleting wait for the disk, which serves many waits at once."""

    def work(share: Sequence[Path]) -> None:
        for path in share:
            action(path)

    if len(paths) < _THREADS:
        work(paths)
        return
    with ThreadPoolExecutor(_THREADS) as pool:
        list(pool.map(work, (paths[start::_THREADS] for start in range(_THREADS))))
