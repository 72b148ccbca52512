"""A record of every run, whatever its end. It holds codes and counts, never text or keys."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from msgspec import Struct

from loresift.agent import private
from loresift.env import Env
from loresift.reason import Reason, Refusal, why
from loresift.storage import files
lazy from loresift.stores.store import Store

type Job = Literal["turn", "summary", "router", "opinion", "hook"]
EXTRACTIONS = ("turn", "summary")

MAX_BYTES = 128 << 10


class Aborted(Exception):
    """Ends a run at a stage."""

    def __init__(self, stage: str, detail: str | None = None) -> None:
        super().__init__(stage)
        self.stage, self.detail = stage, detail


class Run(Struct, omit_defaults=True):
    """A figure that wasn't measured is None, so that "never ran" can't read as "found nothing"."""

    time: int
    job: Job
    stage: str = "ok"
    """`ok`, `timeout`, or `ok:`, `skipped:` or `aborted:` with a cause."""
    host: str | None = None
    session: str | None = None
    model: str | None = None
    detail: str | None = None
    """An HTTP status, the code of a refusal, or the name of an exception."""
    milliseconds: int | None = None
    tokens_in: int | None = None
    tokens_out: int | None = None
    candidates: int | None = None
    accepted: tuple[str, ...] | None = None
    """The ids of the entries that it stored."""
    superseded: int | None = None
    dropped: dict[str, int] | None = None
    """How many candidates were not stored, by the code that says why."""
    invented_ids: int | None = None

    @property
    def failed(self) -> bool:
        return not self.stage.startswith(("ok", "skipped"))

    @property
    def outcome(self) -> Reason:
        return why(f"stage.{self.stage}", detail=self.detail or "")

    def abort(self, error: Exception) -> None:
        """An exception's message is not kept, as it could quote a key or a memory."""
        if isinstance(error, Aborted):
            self.stage, self.detail = error.stage, error.detail
        elif isinstance(error, Refusal):
            self.stage, self.detail = "aborted:refused", error.reason.code
        else:
            self.stage, self.detail = "aborted:error", type(error).__name__


class Log:
    def __init__(self, path: Path) -> None:
        self.path = path

    @classmethod
    def of_store(cls, store: Store) -> Log:
        return cls(store.sessions_dir / "log.jsonl")

    @classmethod
    def of_user(cls, env: Env) -> Log:
        """For what went wrong before a store was known."""
        return cls(env.state_dir / "hook-faults.jsonl")

    def add(self, run: Run) -> None:
        """Failing to is harmless. One appending write needs no lock."""
        with contextlib.suppress(OSError):
            files.make_folders(self.path.parent, 0o700)
            with open(self.path, "ab", opener=_open_private) as file:
                file.write(private.encode(run))
                full = file.tell() > MAX_BYTES
            if full:
                newer_half = private.read(self.path)[-MAX_BYTES // 2 :].partition(b"\n")[2]
                files.write_private(self.path, newer_half, durable=False)

    @contextlib.contextmanager
    def recording(self, run: Run) -> Iterator[None]:
        """Times the work and adds its run, with the stage that a failure in it stands for."""
        started = time.monotonic()
        try:
            yield
        except Exception as error:
            run.abort(error)
        run.milliseconds = round((time.monotonic() - started) * 1000)
        self.add(run)

    def runs(self) -> list[Run]:
        """Newest first."""
        lines = reversed(private.read(self.path).splitlines())
        return [run for line in lines if (run := private.decode(line, Run))]


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, files.PRIVATE)
