"""Hang-ups, requests to end, and ctrl+z. Signals go by name, as Windows lacks most of them."""

import contextlib
import os
import select
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
lazy import subprocess

_ENDING = ("SIGHUP", "SIGTERM", "SIGINT")
_FROM_KEYS = ("SIGINT", "SIGQUIT")
_CHILD_SECONDS = 2.0
_GLANCE_SECONDS = 0.05
_endings: list[int] = []


def is_ending() -> bool:
    return bool(_endings)


def status_for(number: int) -> int:
    """As a shell reports a program that this signal ended."""
    return 128 + number


def on_ending(react: Callable[[int], object]) -> contextlib.AbstractContextManager[None]:
    def hear(number: int) -> None:
        _endings.append(number)
        react(number)

    return _handling(_ENDING, hear)


def exit_on_ending() -> contextlib.AbstractContextManager[None]:
    """Unwind, so that what is temporary gets removed."""
    return on_ending(lambda number: sys.exit(status_for(number)))


def stop_job() -> None:
    """Returns on `fg`, or at once if no shell is there to take the terminal."""
    if sys.platform != "win32":
        with _handling(["SIGTSTP"], None):
            os.killpg(0, signal.SIGTSTP)


def run_in_front(command: Sequence[str]) -> int:
    """Wait for a program that has the terminal. What ends us ends it first.

    The status is never 0 then. Raises `OSError`.
    """
    with (
        _handling(_FROM_KEYS, lambda _number: None),
        _handling(["SIGTSTP"], None),
        subprocess.Popen(command) as child,
    ):
        while not _endings and child.poll() is None:
            time.sleep(_GLANCE_SECONDS)
        if not _endings:
            return child.returncode
        child.send_signal(_endings[0])
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(_CHILD_SECONDS)
        child.kill()
    return -_endings[0]


def wait_for_enter() -> None:
    """Or for ctrl+c, or for what ends us. Raises `OSError`."""
    interruptions: list[int] = []
    with _handling(_FROM_KEYS, interruptions.append):
        while not (_endings or interruptions):
            if sys.platform == "win32" or select.select([0], [], [], _GLANCE_SECONDS)[0]:
                os.read(0, 1 << 16)
                return


@contextlib.contextmanager
def _handling(names: Sequence[str], react: Callable[[int], object] | None) -> Iterator[None]:
    """With no `react`, the system does what it would by default."""
    handler = (lambda number, _frame: react(number)) if react else signal.SIG_DFL
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {number: signal.signal(number, handler) for number in numbers}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
