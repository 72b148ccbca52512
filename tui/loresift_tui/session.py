"""What every screen shares: the open project, the way to change it, and word of changes."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from functools import wraps
from typing import Any, Concatenate, cast
lazy import traceback

from textual.app import App
from textual.dom import DOMNode
from textual.signal import Signal

from loresift.change import Change, Outcome, Result
from loresift.project import Project
from loresift.reason import Refusal
from loresift.stores.store import Store
from loresift_tui.i18n import _, ngettext
from loresift_tui.lanes import Lane
from loresift_tui.safe_text import shown_line
from loresift_tui.watcher import Watcher
from loresift_tui.wording import say
lazy from loresift_tui.app import Loresift
lazy from loresift_tui.wording.outcomes import outcome_wordings

_TYPING_SECONDS = 0.12
_SLOW_SECONDS = 0.25
_LAST_WRITE_SECONDS = 60
_HOLD_SECONDS = 1.0
_MOST_CAUSES = 3


class Session:
    def __init__(self, app: App[None], project: Project) -> None:
        self._app, self.project = app, project
        self.changed: Signal[None] = Signal(app, "changed")
        """The stores, the language or the settings are no longer what is on the screen."""
        self.status_changed: Signal[None] = Signal(app, "status")
        self.wordings: Sequence[str] = ("",)
        """Of the message in the status line, which shows the first that fits."""
        self.can_undo = False
        """The message tells of a step that undo would revert."""
        self.progress: tuple[str, int, int] | None = None
        self.store: Store | None = None
        """The store that the user is looking at."""
        self.watcher: Watcher | None = None
        self.last_key = 0.0
        self.faults: list[str] = []
        """Tracebacks, which are printed when the app has ended."""
        self._lanes: dict[str, Lane] = {}

    @property
    def is_working(self) -> bool:
        return any(lane.is_working for lane in self._lanes.values())

    def stores_in_sight(self) -> list[Store]:
        """The project's stores or, among all projects, those of the one being looked at."""
        stores = self.project.stores
        if self.project.scope != "all" or not stores:
            return stores
        near = (self.store or stores[0]).source.project
        return [store for store in stores if store.source.project == near]

    def watch(self, project: Project) -> None:
        """Follow this project from now on."""
        if self.watcher:
            self.watcher.stop()
        self.project = project
        self.watcher = Watcher(project, lambda: self._app.call_later(self.changed.publish, None))

    def close(self) -> None:
        if self.watcher:
            self.watcher.stop()
        for name, lane in self._lanes.items():
            lane.close(_LAST_WRITE_SECONDS if name == "write" else 0)

    def preference(self, name: str, choices: Sequence[str]) -> str:
        """What the user chose last time, if that is still a choice, else the first choice."""
        chosen = self.project.user.table("app").get(name)
        return str(chosen) if chosen in choices else choices[0]

    async def prefer(self, name: str, value: str) -> None:
        await asyncio.shield(
            self.run("write", lambda: self.project.user.save(["app"], {name: value}))
        )

    def run[T](self, lane: str, work: Callable[[], T]) -> Awaitable[T]:
        """Do work off the screen's thread, after the earlier work of that lane."""
        if lane not in self._lanes:
            self._lanes[lane] = Lane(lane)
        return self._lanes[lane].run(work)

    async def run_long[T](
        self, lane: str, label: str, work: Callable[[Callable[[int, int], None]], T]
    ) -> T:
        """Like `run`, for work that reports progress. It gives way to keys, loads and writes."""
        shown_at = time.monotonic()

        def advance(done: int, total: int) -> None:
            nonlocal shown_at
            while time.monotonic() < self.last_key + _TYPING_SECONDS:
                time.sleep(_TYPING_SECONDS / 4)
            # After each of its many system calls, a load would wait for its turn behind this.
            for store in self.project.candidates.values():
                with store.busy:
                    pass
            if label and time.monotonic() > shown_at + _SLOW_SECONDS:
                shown_at = time.monotonic()
                self._app.call_later(self._set_progress, (label, done, total))

        def work_and_clear() -> T:
            try:
                return work(advance)
            finally:
                self._app.call_later(self._set_progress, None)

        return await self.run(lane, work_and_clear)

    async def write[T](self, work: Callable[[], T]) -> T:
        """Writes run in the order asked for, and finish even if nobody waits any more."""
        loop = asyncio.get_running_loop()
        slow = loop.call_later(_SLOW_SECONDS, self._set_progress, (_("Saving"), 0, 0))
        try:
            return await asyncio.shield(self.run("write", work))
        finally:
            slow.cancel()
            self._set_progress(None)
            self.changed.publish(None)

    async def hold_keys(self) -> None:
        """Awaited in an action, the next key finds the rows as its write leaves them.

        Not for long, though: the write may be waiting for another program's lock.
        """
        deadline, calm = time.monotonic() + _HOLD_SECONDS, 0
        while calm < 2 and time.monotonic() < deadline:  # twice, as one lane hands on to the next
            await asyncio.sleep(0.001)
            lanes = filter(None, map(self._lanes.get, ("write", "rows", "search")))
            calm = 0 if any(lane.is_working for lane in lanes) else calm + 1

    async def attempt(
        self, changes: Sequence[Change], label: str = "", *, atomic: bool = False
    ) -> Outcome:
        """Make changes as one step, saying nothing."""
        project = self.project
        try:
            return await self.write(lambda: project.apply(changes, label, atomic=atomic))
        except Refusal as refusal:
            return Outcome(tuple(Result(change, refusal=refusal) for change in changes))

    async def apply(
        self, changes: Sequence[Change], label: str = "", *, atomic: bool = False
    ) -> Outcome:
        """Make changes as one step, and say what became of them."""
        return self.report(await self.attempt(changes, label, atomic=atomic))

    def report(self, outcome: Outcome, done: str = "") -> Outcome:
        step = outcome.step
        can_undo = bool(step and step.undoable and not step.reverts)
        self.say(*outcome_wordings(outcome, done), can_undo=can_undo)
        if notes := list(dict.fromkeys(map(say, outcome.notes))):
            self._app.notify("\n".join(notes[:_MOST_CAUSES]), markup=False, timeout=8)
        if refusals := outcome.refusals:
            causes = list(dict.fromkeys(say(refusal.reason) for refusal in refusals[:100]))
            count = len(refusals)
            title = ngettext("{count:,} change was refused", "{count:,} were refused", count)
            heading = [title.format(count=count)] * (len(outcome.results) > 1)
            self.complain("\n".join(heading + causes[:_MOST_CAUSES]))
        return outcome

    def say(self, *wordings: str, can_undo: bool = False) -> None:
        """Put a short message in the status line."""
        self.wordings, self.can_undo = wordings, can_undo
        self.status_changed.publish(None)

    def complain(self, message: str) -> None:
        self._app.notify(message, severity="error", markup=False, timeout=10)

    def survive(self) -> None:
        """A fault in one task must not take the whole app, and an open form, down with it."""
        self.faults.append(trace := traceback.format_exc())
        if self.faults.count(trace) == 1:
            cause = shown_line(trace.strip().rpartition("\n")[2])
            self.complain(_("loresift ran into a fault of its own: {cause}").format(cause=cause))

    def look_at(self, store: Store | None) -> None:
        if store is not self.store:
            self.store = store
            self.status_changed.publish(None)

    def _set_progress(self, progress: tuple[str, int, int] | None) -> None:
        if progress != self.progress:
            self.progress = progress
            self.status_changed.publish(None)


def session_of(node: DOMNode) -> Session:
    return cast("Loresift", node.app).session


def flow[N: DOMNode, **P](
    *, latest: bool = False
) -> Callable[
    [Callable[Concatenate[N, P], Coroutine[Any, Any, object]]], Callable[Concatenate[N, P], None]
]:
    """Makes a method start as a worker, which may wait for lanes and dialogs.

    A refusal becomes a message. With `latest`, a new call cancels the one before it.
    """

    def decorate(
        method: Callable[Concatenate[N, P], Coroutine[Any, Any, object]],
    ) -> Callable[Concatenate[N, P], None]:
        @wraps(method)
        def start(node: N, /, *args: P.args, **kwargs: P.kwargs) -> None:
            async def guarded() -> None:
                try:
                    await method(node, *args, **kwargs)
                except Refusal as refusal:
                    session_of(node).complain(say(refusal.reason))
                except Exception:
                    session_of(node).survive()

            name = method.__name__
            node.run_worker(guarded, name, name, name, exclusive=latest)  # type: ignore[arg-type]

        return start

    return decorate
