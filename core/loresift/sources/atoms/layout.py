"""Where the plugin keeps each file, and how it reads, writes and locks them."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from loresift.reason import Refusal
from loresift.sources import javascript
from loresift.storage import files
from loresift.storage.files import FileWrite
from loresift.storage.locks import lock_file
from loresift.storage.settings import UserSettings

FOLDER = ".dsh-memory"
BOM = b"\xef\xbb\xbf"
MAX_FILE_BYTES = 8 << 20
"""The plugin neither reads nor writes a larger file."""
LOCK_NAME = ".lock"
LOCK_WAIT_SECONDS = 5.0
LOCK_STALE_SECONDS = 30


class Layout:
    """One `.dsh-memory/` folder. A link that leads out of the project needs approval."""

    def __init__(self, folder: Path, root: Path | None, user: UserSettings) -> None:
        self.folder, self.root, self._user = folder, root, user
        self.project = folder / "project.json"
        self.atoms = folder / "memory" / "atoms.jsonl"
        self.lifecycle = folder / "memory" / "lifecycle.json"
        self.state = folder / "state" / "current.json"
        self.journal = folder / "state" / "journal.jsonl"
        self.ledger = folder / "state" / "compactions.jsonl"
        self.settings = folder / "settings"
        self.index = folder / "index.json"
        self.rules = folder / "arch.json"
        self.folders = (folder, self.atoms.parent, self.state.parent, self.settings)

    def check_inside(self, path: Path) -> None:
        self._user.check_inside(path, self.root or self.folder)

    def listing(self) -> Iterator[Path]:
        """Every file that lies directly in one of the plugin's folders."""
        for folder in self.folders:
            with contextlib.suppress(OSError, Refusal):
                self.check_inside(folder)
                yield from sorted(path for path in folder.iterdir() if not path.is_dir())

    def read(self, path: Path) -> bytes | None:
        try:
            os.lstat(path)
        except FileNotFoundError, NotADirectoryError:
            return None
        except OSError as error:
            raise Refusal("file.unreadable", path=str(path), cause=error.strerror) from error
        self.check_inside(path)
        return files.read_bytes(path, MAX_FILE_BYTES)

    def document(self, path: Path) -> dict[str, Any] | None:
        """A JSON object, or None if there is no such file."""
        return parse_document(self.read(path), path)

    def write(
        self,
        path: Path,
        before: bytes | None,
        after: bytes | None,
        *,
        shared: bool = False,
        derived: bool = False,
    ) -> FileWrite:
        self.check_inside(path)
        if after and len(after) > MAX_FILE_BYTES:
            raise Refusal("atoms.would-be-too-large", path=str(path), limit=MAX_FILE_BYTES)
        temporary = f".{path.name}.{os.getpid()}.{os.urandom(6).hex()}.tmp"
        return FileWrite(path, before, after, temporary=temporary, shared=shared, derived=derived)

    @contextlib.contextmanager
    def lock(self, guarded: Path) -> Iterator[None]:
        """The plugin's lock on the folder of `guarded`."""
        path = guarded.with_name(LOCK_NAME)
        self.check_inside(path.parent)
        made = files.make_folders(path.parent)
        try:
            with lock_file(
                path,
                _lock_content,
                lambda: _reclaim(path),
                timeout=LOCK_WAIT_SECONDS,
                pause=0.003,
                state_dir=self._user.state_dir,
            ):
                yield
        finally:
            for folder in reversed(made):
                with contextlib.suppress(OSError):
                    folder.rmdir()


def parse_document(data: bytes | None, path: Path) -> dict[str, Any] | None:
    if data is None:
        return None
    try:
        value = javascript.parse(files.decode(data.removeprefix(BOM), path))
    except ValueError as error:
        line = getattr(error, "lineno", 1)
        raise Refusal("atoms.not-json", path=str(path), line=line) from None
    if not isinstance(value, dict):
        raise Refusal("atoms.not-an-object", path=str(path))
    return value


def render_document(value: dict[str, Any]) -> bytes:
    return (javascript.stringify(value, indent=True) + "\n").encode()


def log_lines(data: bytes | None) -> list[bytes]:
    return [line for line in (data or b"").removeprefix(BOM).split(b"\n") if line.strip()]


def log_rows(data: bytes | None, most: int) -> list[dict[str, Any]]:
    """The last rows of a log, less those that don't parse."""
    rows = []
    for line in log_lines(data)[-most:]:
        with contextlib.suppress(ValueError):
            rows.append(javascript.parse(line))
    return [row for row in rows if isinstance(row, dict)]


def is_stale(path: Path) -> bool:
    """Whether a lock or a temporary file has outlived any writer. Raises `OSError`."""
    return time.time() - path.lstat().st_mtime > LOCK_STALE_SECONDS


def _lock_content() -> bytes:
    return f"{os.getpid()}\n{time.time_ns() // 1_000_000}\n".encode()


def _reclaim(path: Path) -> bool:
    try:
        if not is_stale(path):
            return False
        path.unlink()
    except FileNotFoundError:
        pass
    return True
