"""Reading files within limits, and replacing them atomically."""

import contextlib
import errno
import os
import stat
import sys
import time
from pathlib import Path
lazy import shutil

from msgspec import Struct

from loresift.reason import Refusal

PRIVATE = 0o600
MAX_NOTE_BYTES = 8 << 20
"""The largest file that holds one memory, an index or settings."""
MAX_STORE_BYTES = 256 << 20
"""The largest file that holds a whole store."""

_BINARY = getattr(os, "O_BINARY", 0)
_READ = os.O_RDONLY | _BINARY | getattr(os, "O_NONBLOCK", 0)  # a FIFO must not block the open
_REMOVALS = 20
_WINDOWS_RETRY_SECONDS = (0.02, 0.04, 0.08, 0.16, 0.2, 0.2, 0.2, 0.2)


def read_bytes(path: str | Path, limit: int = MAX_NOTE_BYTES) -> bytes | None:
    """A regular file's content, or None if there is no such file."""
    found = read_with_status(path, limit)
    return found[0] if found else None


def read_with_status(
    path: str | Path, limit: int = MAX_NOTE_BYTES
) -> tuple[bytes, os.stat_result] | None:
    """The status is from before the read, so a later edit always changes it."""
    try:
        descriptor = os.open(path, _READ)
        try:
            status = os.fstat(descriptor)
            if not stat.S_ISREG(status.st_mode):
                raise Refusal("file.not-regular", path=str(path))
            if status.st_size > limit:
                raise Refusal("file.too-large", path=str(path), size=status.st_size, limit=limit)
            data = os.read(descriptor, status.st_size + 1)
            if len(data) != status.st_size:  # it is being written, or came only in part
                with open(descriptor, "rb", closefd=False) as file:
                    data += file.read(limit)
            return data, status
        finally:
            os.close(descriptor)
    except FileNotFoundError, NotADirectoryError:
        return None
    except OSError as error:
        raise Refusal("file.unreadable", path=str(path), cause=error.strerror) from error


def decode(data: bytes, path: object) -> str:
    """UTF-8 text, with its BOM and line ends kept so that it encodes back to the same bytes."""
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise Refusal("file.not-utf8", path=str(path), line=line) from None


def read_text(path: str | Path, limit: int = MAX_NOTE_BYTES) -> str | None:
    data = read_bytes(path, limit)
    return None if data is None else decode(data, path)


class FileWrite(Struct, frozen=True):
    """Replace a file that still holds `before` by `after`. None stands for absent."""

    path: Path
    before: bytes | None
    after: bytes | None
    mode: int | None = None
    """For a file that is created. An existing one keeps its mode."""
    mtime_ns: int | None = None
    temporary: str | None = None
    """The temporary file's name, where the format prescribes one."""
    shared: bool = False
    """Undoing its entries may not give its very bytes back, so the journal keeps a patch."""
    derived: bool = False
    """It can be rebuilt, so a difference or a failure here doesn't stop the change."""
    link: str | None = None
    """For a file that is created: make it a link to this file, which holds `after` already."""


def mode_of(path: Path) -> int | None:
    try:
        return stat.S_IMODE(path.stat().st_mode)
    except OSError:
        return None


def link_of(path: Path) -> str | None:
    return os.readlink(path) if path.is_symlink() else None


def temporary_name(name: str) -> str:
    return f"{name[:100]}.{os.getpid()}.{os.urandom(4).hex()}.tmp"


def make_folders(folder: Path, mode: int = 0o777) -> list[Path]:
    """Create a folder and its missing parents, all with `mode`. Returns those created."""
    if folder.is_dir():
        return []
    made = make_folders(folder.parent, mode)
    folder.mkdir(mode, exist_ok=True)
    return [*made, folder]


def create(path: Path, data: bytes, mode: int | None, like: os.stat_result | None = None) -> None:
    """Write a new file, not yet durably. `like` is the file whose mode and owner it takes."""
    mode = stat.S_IMODE(like.st_mode) if like else mode
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY
    with open(os.open(path, flags, 0o666 if mode is None else mode), "wb") as file:
        # Some file systems have no owners or modes; that is no reason to refuse the write.
        with contextlib.suppress(OSError):
            if mode is not None:
                os.chmod(path, mode)
            if like and sys.platform != "win32":
                os.fchown(file.fileno(), like.st_uid, like.st_gid)
        file.write(data)


def sync(path: Path) -> None:
    """Make a file's content, or a folder's names, survive a power cut."""
    if sys.platform == "win32" and path.is_dir():
        return
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):
            raise
    finally:
        os.close(descriptor)


def rename(source: Path, target: Path) -> None:
    if sys.platform == "win32":
        # Windows refuses while a reader or a virus scanner has either file open.
        for pause in _WINDOWS_RETRY_SECONDS:
            with contextlib.suppress(PermissionError):
                return os.replace(source, target)
            time.sleep(pause)
    return os.replace(source, target)


def remove(path: str | Path) -> None:
    with contextlib.suppress(OSError):
        os.unlink(path)


def remove_folder(folder: Path) -> None:
    """More than once if need be, as another process may be writing an index into it."""
    for _ in range(_REMOVALS):
        shutil.rmtree(folder, ignore_errors=True)
        if not folder.exists():
            return


def write_private(path: Path, data: bytes, *, durable: bool = True) -> None:
    """Atomically replace one of our own files, which only the user may read."""
    make_folders(path.parent, 0o700)
    temporary = path.with_name(temporary_name(path.name))
    try:
        create(temporary, data, PRIVATE)
        if durable:
            sync(temporary)
        rename(temporary, path)
    except OSError:
        remove(temporary)
        raise
    if durable:
        sync(path.parent)
