"""Textual's driver for Linux and macOS, made to outlast a terminal that goes away."""

import contextlib
import os
import select
import signal
import sys
import time
from typing import Any

from textual.drivers.linux_driver import LinuxDriver

from loresift_tui.terminal.keyboard import Keyboard
from loresift_tui.terminal.output import Output
lazy from loresift_tui.app import Loresift

assert sys.platform != "win32"

_IDLE_SECONDS = 0.1
_BRIEF_SECONDS = 0.01
_ALERT_SECONDS = 0.3


class TerminalDriver(LinuxDriver):
    def __init__(self, app: Loresift, **options: Any) -> None:
        super().__init__(app, **options)
        self._encoding = app.traits.encoding
        self._output = Output(self._encoding)

    def write(self, data: str) -> None:
        self._output.write(data)

    def close(self) -> None:
        super().close()
        self._output.drain()

    def start_application_mode(self) -> None:
        # Textual starts again on every SIGCONT, even while it is running or on its way out.
        is_running = self._key_thread and self._key_thread.is_alive()
        if not is_running and self._app.return_code is None:
            super().start_application_mode()  # type: ignore[no-untyped-call]

    def run_input_thread(self) -> None:
        keyboard = Keyboard(self._encoding)
        last_key = 0.0
        while not self.exit_event.is_set():
            # The last key may have been `q`, and quitting waits for this thread.
            is_alert = keyboard.is_waiting or time.monotonic() < last_key + _ALERT_SECONDS
            data, patience = b"", _BRIEF_SECONDS if is_alert else _IDLE_SECONDS
            if select.select([self.fileno], [], [], patience)[0]:
                last_key = time.monotonic()
                with contextlib.suppress(OSError):
                    data = os.read(self.fileno, 1 << 16)
                if not data:  # not every shell passes the hang-up on
                    os.kill(os.getpid(), signal.SIGHUP)
                    self.exit_event.wait()
            for message in keyboard.feed(data, time.monotonic()):
                self.process_message(message)
