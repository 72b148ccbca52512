"""Notices what agents and editors write, and has the project read it."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Collection
from itertools import chain
from pathlib import Path
from typing import Literal

lazy from watchfiles import watch

from loresift.project import Project
from loresift.reason import Refusal

_GLANCE_SECONDS, _SWEEP_SECONDS = 1.0, 2.0
_MOST_REST_SECONDS = 300.0
_IDLE_SHARE = 0.002
"""The share of a core that each of the two checks may take."""
_QUIET_MS = 40
_BURST_MS = 400


class _Pace:
    """When a check that is made again and again is due. A dear one rests for longer."""

    def __init__(self, least_rest: float) -> None:
        self._least_rest = least_rest
        self._cost = self._made_at = 0.0

    @property
    def is_due(self) -> bool:
        rest = min(max(self._cost / _IDLE_SHARE, self._least_rest), _MOST_REST_SECONDS)
        return time.monotonic() >= self._made_at + rest

    def check(self, finds_change: Callable[[], bool]) -> bool:
        started = time.thread_time()
        if not (found := finds_change()):  # only then does it tell what the next will cost
            self._cost = time.thread_time() - started
        self._made_at = time.monotonic()
        return found


class Watcher:
    """The system's events are quick, but can run out, or be silent on a network drive.

    So the folders' times are also glanced at, and every file is swept, as often as size allows.
    """

    def __init__(self, project: Project, changed: Callable[[], object]) -> None:
        self._project, self._changed = project, changed
        self.mode: Literal["events", "polling"] = "events"
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._wanted: set[Path] = set()
        self._on_the_way: set[Path] = set()
        """The wanted folders, and all that they are in."""
        self._times: dict[Path, int] = {}
        self._glances, self._sweeps = _Pace(0), _Pace(_SWEEP_SECONDS)
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        self._thread.join(0.3)

    def _run(self) -> None:
        self._sweep()
        while not self._stop.is_set():
            if self.mode == "polling":
                self._stop.wait(_GLANCE_SECONDS)
                self._glance()
                continue
            try:
                self._follow_events()
            except FileNotFoundError:
                self._sweep()
            except OSError, RuntimeError:
                self.mode = "polling"

    def _follow_events(self) -> None:
        """Returns when other folders need watching."""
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
            if not touched or self._sweeps.is_due:
                self._glance()
            if self._times.keys() != folders:
                return

    def _matters(self, path: Path) -> bool:
        return path.parent in self._wanted or path in self._on_the_way

    def _glance(self) -> None:
        if self._sweeps.is_due or (
            self._glances.is_due
            and self._glances.check(lambda: self._folder_times() != self._times)
        ):
            self._sweep()

    def _sweep(self) -> None:
        self._sweeps.check(lambda: self._refresh(None))

    def _refresh(self, touched: Collection[str] | None) -> bool:
        project = self._project
        wanted = {project.user.path.parent}
        wanted.update(*(store.source.watched() for store in project.candidates.values()))
        if wanted != self._wanted:
            self._wanted = wanted
            self._on_the_way = wanted.union(*(folder.parents for folder in wanted))
        self._times = self._folder_times()
        with contextlib.suppress(Refusal):  # such as a named store that is gone for the moment
            if project.refresh(touched):
                self._changed()
                return True
        return False

    def _folder_times(self) -> dict[Path, int]:
        """A folder that isn't there yet is watched through its nearest parent."""
        times: dict[Path, int] = {}
        for wanted in self._wanted:
            for folder in chain([wanted], wanted.parents):
                with contextlib.suppress(OSError):
                    changed = os.stat(folder).st_mtime_ns
                    times[folder] = changed if folder == wanted else times.get(folder, 0)
                    break
        return times
