"""Textual's driver for Linux and macOS, made to outlast a terminal that goes away."""

from __future__ import annotations

import contextlib
import os
import select
import signal
import sys
import termios
import threading
import time
from typing import TYPE_CHECKING, Any, cast

from textual.drivers.linux_driver import LinuxDriver

from loresift_tui.terminal.keyboard import Keyboard

if TYPE_CHECKING:
    from loresift_tui.app import Loresift

_IDLE_SECONDS = 0.1
_BRIEF_SECONDS = 0.01
_STALLED_SECONDS = 1.0


class _Output:
    """A failed write would end Textual's writing thread, and the app would wait for it for good."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding
        self._pending: list[str] = []

    def write(self, text: str) -> None:
        self._pending.append(text)

    def flush(self) -> None:
        data, self._pending = "".join(self._pending).encode(self._encoding, "replace"), []
        with contextlib.suppress(OSError):
            while data:
                try:
                    data = data[os.write(1, data) :]
                except BlockingIOError:  # as an editor may leave the terminal
                    select.select([], [1], [])


class TerminalDriver(LinuxDriver):
    def __init__(self, app: Loresift, **options: Any) -> None:
        super().__init__(app, **options)
        self._encoding = app.traits.encoding
        self._file = cast("Any", _Output(self._encoding))

    def start_application_mode(self) -> None:
        # Textual starts again on every SIGCONT, whether or not it had stopped.
        if not (self._key_thread and self._key_thread.is_alive()):
            super().start_application_mode()  # type: ignore[no-untyped-call]

    def run_input_thread(self) -> None:
        keyboard = Keyboard(self._encoding)
        while not self.exit_event.is_set():
            data, patience = b"", _BRIEF_SECONDS if keyboard.is_waiting else _IDLE_SECONDS
            if select.select([self.fileno], [], [], patience)[0]:
                with contextlib.suppress(OSError):
                    data = os.read(self.fileno, 1 << 16)
                if not data:  # not every shell passes the hang-up on
                    os.kill(os.getpid(), signal.SIGHUP)
                    self.exit_event.wait()
            for message in keyboard.feed(data, time.monotonic()):
                self.process_message(message)


def unblock_output() -> None:
    """From shortly on, discard what the terminal doesn't take, so that it can't delay the end."""

    def discard() -> None:
        time.sleep(_STALLED_SECONDS)
        with contextlib.suppress(termios.error):
            while True:
                termios.tcflush(sys.stdin, termios.TCOFLUSH)
                time.sleep(_IDLE_SECONDS)

    threading.Thread(target=discard, name="unblock", daemon=True).start()
