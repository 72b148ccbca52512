"""Sends frames to a terminal that may be slow, stalled or gone."""

import contextlib
import os
import re
import select
import threading
import time
from queue import SimpleQueue

from rich.cells import cell_len

from loresift_tui.terminal.signals import is_ending

_STDOUT = 1
_STALLED_SECONDS = 1.0
_JOINER = "[\u200d\ufe0f\U0001f3fb-\U0001f3ff]"
_HAS_JOINER = re.compile(_JOINER)
_JOINED = re.compile(rf"\x1b\[[0-?]*[@-~]|(.(?:\u200d[\u2190-\U0001faff]|{_JOINER})+)")


class Output:
    """Textual's own writer dies of the first error, and the app then waits for it for good."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self._queue: SimpleQueue[str | threading.Event] = SimpleQueue()
        threading.Thread(target=self._serve, name="output", daemon=True).start()

    def write(self, text: str) -> None:
        self._queue.put(text)

    def drain(self) -> None:
        """Wait until all has been sent, but not for long once a signal has told us to end."""
        self._queue.put(sent := threading.Event())
        started = time.monotonic()
        while not sent.wait(0.1):
            if is_ending() and time.monotonic() > started + _STALLED_SECONDS:
                return

    def _serve(self) -> None:
        texts: list[str] = []
        while True:
            item = self._queue.get()
            if isinstance(item, str):
                texts.append(item)
                if not self._queue.empty():
                    continue
            _send(hold_columns("".join(texts)).encode(self._encoding, "replace"))
            texts.clear()
            if isinstance(item, threading.Event):
                item.set()


def hold_columns(frame: str) -> str:
    """Terminals disagree on how wide a composed emoji is, so the cursor is put right after each."""
    return _JOINED.sub(_in_its_cells, frame) if _HAS_JOINER.search(frame) else frame


def _in_its_cells(match: re.Match[str]) -> str:
    if not (cells := cell_len(match[1] or "")):
        return match[0]
    save, restore = "\x1b7", "\x1b8"
    return f"{save}{' ' * cells}{restore}{match[1]}{restore}\x1b[{cells}C"


def _send(data: bytes) -> None:
    with contextlib.suppress(OSError):
        while data:
            try:
                data = data[os.write(_STDOUT, data) :]
            except BlockingIOError:  # as an editor may leave the terminal
                select.select([], [_STDOUT], [])
