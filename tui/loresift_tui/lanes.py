"""Threads for the work that must not hold up the screen."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any


class Lane:
    """Runs work in order, skipping what is no longer awaited.

    Unlike an executor's, its thread doesn't keep the process alive for a review that nobody
    will see.
    """

    def __init__(self, name: str) -> None:
        self._queue: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name=name, daemon=True)
        self._thread.start()
        self._last: asyncio.Future[Any] | None = None

    @property
    def is_working(self) -> bool:
        return self._last is not None and not self._last.done()

    def run[T](self, work: Callable[[], T]) -> asyncio.Future[T]:
        future: Future[T] = Future()
        self._queue.put((work, future))
        self._last = asyncio.wrap_future(future)
        return self._last

    def close(self, patience: float) -> None:
        self._queue.put(None)
        self._thread.join(patience)

    def _serve(self) -> None:
        for work, future in iter(self._queue.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except Exception as error:
                    future.set_exception(error)
