"""A line on standard error that shows long work going on, if that is a terminal."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from loresift.storage.folder import Progress
from loresift_tui.cli.output import write

_QUIET_SECONDS = 0.3
_SPINNER = "|/-\\"


@contextmanager
def progress(label: str) -> Iterator[Progress | None]:
    """Work that ends quickly shows nothing. Work that can count its steps calls the callback."""
    if not sys.stderr.isatty():
        yield None
        return
    finished = threading.Event()
    counted = ""

    def count(done: int, total: int) -> None:
        nonlocal counted
        counted = f" {done:,}/{total:,}"

    def draw() -> None:
        turns = widest = 0
        while not finished.wait(_QUIET_SECONDS / (3 if turns else 1)):
            line = f"{_SPINNER[turns % len(_SPINNER)]} {label}{counted}"
            # A character takes no more cells than it does bytes.
            turns, widest = turns + 1, max(widest, len(line.encode()))
            write(f"\r{' ' * widest}\r{line}", sys.stderr)
        if turns:
            write(f"\r{' ' * widest}\r", sys.stderr)

    thread = threading.Thread(target=draw, daemon=True)
    thread.start()
    try:
        yield count
    finally:
        finished.set()
        thread.join()
