"""Hang-ups, requests to end, and ctrl+z. Signals go by name, as Windows lacks most of them."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence

_ENDING = ("SIGHUP", "SIGTERM")
_FROM_KEYS = ("SIGINT", "SIGQUIT")
_CHILD_SECONDS = 2.0


def status_for(number: int) -> int:
    """As a shell reports a program that this signal ended."""
    return 128 + number


def on_ending(react: Callable[[int], object]) -> contextlib.AbstractContextManager[None]:
    return _handling((*_ENDING, "SIGINT"), react)


def exit_on_ending() -> contextlib.AbstractContextManager[None]:
    """Unwind, so that what is temporary gets removed."""
    return on_ending(lambda number: sys.exit(status_for(number)))


def stop_job() -> None:
    """Returns on `fg`, or at once if no shell is there to take the terminal."""
    with _handling(["SIGTSTP"], None):
        os.killpg(0, signal.SIGTSTP)


def run_in_front(command: Sequence[str]) -> int:
    """Wait for a program that has the terminal. What would end us ends it first.

    The status is never 0 then. Raises `OSError`.
    """
    import subprocess

    ended_by = 0

    def pass_on(number: int) -> None:
        nonlocal ended_by
        ended_by = number
        child.send_signal(number)
        deadline = threading.Timer(_CHILD_SECONDS, child.kill)
        deadline.daemon = True
        deadline.start()

    with (
        _handling(_FROM_KEYS, lambda _number: None),
        _handling(["SIGTSTP"], None),
        subprocess.Popen(command) as child,
        _handling(_ENDING, pass_on),
    ):
        status = child.wait()
    if ended_by:
        signal.raise_signal(ended_by)
    return -ended_by or status


def wait_for_enter() -> None:
    """Or for ctrl+c, or for what would end us."""

    def give_up(number: int) -> None:
        raise EOFError(number)

    try:
        with _handling((*_ENDING, *_FROM_KEYS), give_up), contextlib.suppress(OSError):
            os.read(0, 1 << 16)
    except EOFError as interruption:
        if (heard := signal.Signals(interruption.args[0])).name in _ENDING:
            signal.raise_signal(heard)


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
