"""Notices what agents and editors write, and has the project read it."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Literal

from loresift.project import Project
from loresift.reason import Refusal

_GLANCE_SECONDS = 1.0
_SWEEP_SHARE = 0.004
"""The share of a core that checking every file may take."""
_LEAST_REST_SECONDS, _MOST_REST_SECONDS = 2.0, 300.0
_QUIET_MS = 40
_BURST_MS = 400


class Watcher:
    """The system's events are quick, but can run out, or be silent on a network drive.

    So the folders' times are also glanced at each second, and every file is checked as often as
    the store's size allows.
    """

    def __init__(self, project: Project, changed: Callable[[], object]) -> None:
        self._project, self._changed = project, changed
        self.mode: Literal["events", "polling"] = "events"
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._wanted: set[Path] = set()
        self._times: dict[Path, int] = {}
        self._sweep_due = 0.0
        self._rest = _LEAST_REST_SECONDS
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        self._thread.join(0.3)

    def _run(self) -> None:
        self._refresh(None)
        while not self._stop.is_set():
            if self.mode == "polling":
                self._stop.wait(_GLANCE_SECONDS)
                self._glance()
                continue
            try:
                self._follow_events()
            except FileNotFoundError:
                self._refresh(None)
            except (OSError, RuntimeError):
                self.mode = "polling"

    def _follow_events(self) -> None:
        """Returns when other folders need watching."""
        from watchfiles import watch

        folders = set(self._times)
        for events in watch(
            *folders,
            watch_filter=None,
            debounce=_BURST_MS,
            step=_QUIET_MS,
            stop_event=self._stop,
            rust_timeout=int(_GLANCE_SECONDS * 1000),
            yield_on_timeout=True,
            recursive=False,
        ):
            if touched := {path for _change, path in events if self._matters(Path(path))}:
                self._refresh(touched)
            if not touched or time.monotonic() >= self._sweep_due:
                self._glance()
            if self._times.keys() != folders:
                return

    def _matters(self, path: Path) -> bool:
        return path.parent in self._wanted or any(
            folder.is_relative_to(path) for folder in self._wanted
        )

    def _glance(self) -> None:
        if time.monotonic() >= self._sweep_due or self._folder_times() != self._times:
            self._refresh(None)

    def _refresh(self, touched: Collection[str] | None) -> None:
        project, started = self._project, time.thread_time()
        stores = project.candidates.values()
        self._wanted = {project.user.path.parent}
        self._wanted |= {folder for store in stores for folder in store.source.watched()}
        self._times = self._folder_times()
        with contextlib.suppress(Refusal):  # such as a named store that is gone for the moment
            if project.refresh(touched):
                self._changed()
            elif touched is None:  # only a sweep that read nothing tells what the next will cost
                rest = (time.thread_time() - started) / _SWEEP_SHARE
                self._rest = min(max(rest, _LEAST_REST_SECONDS), _MOST_REST_SECONDS)
        if touched is None:
            self._sweep_due = time.monotonic() + self._rest

    def _folder_times(self) -> dict[Path, int]:
        """A folder that isn't there yet is watched through its nearest parent."""
        times: dict[Path, int] = {}
        for wanted in self._wanted:
            for folder in (wanted, *wanted.parents):
                with contextlib.suppress(OSError):
                    changed = os.stat(folder).st_mtime_ns
                    times[folder] = changed if folder == wanted else times.get(folder, 0)
                    break
        return times
