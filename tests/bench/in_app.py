"""The app, on a real pseudo-terminal."""

import contextlib
import ctypes
import os
import re
import time
from pathlib import Path
from statistics import median

from bench.rows import K10, K, measures
from bench.timing import SCREEN, in_new_process, p95
from pty_driver import BACKSPACE, ENTER, ESCAPE, Terminal
from support import LORESIFT

_PAGE_DOWN = "\x1b[6~"
_VIEWS = {"review": "2", "context": "3", "doctor": "4", "activity": "5"}
_VIEWS |= {"history": "H", "settings": ","}
_INTO_SURVEY_SECONDS = 0.8


class App(Terminal):
    def __init__(self, sample):
        variables = dict.fromkeys(os.environ) | sample.variables
        variables |= {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        super().__init__([LORESIFT, *sample.options], size=SCREEN, env=variables, cwd=sample.root)
        self._clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(self._clock))

    @property
    def cpu(self):
        return time.clock_gettime(self._clock.value)

    @property
    def peak_megabytes(self):
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1024

    def started(self):
        return self.hear(" the agent")

    def rest(self, quiet=0.05):
        """Wait until it neither draws nor works. Gives the seconds from the last key to then."""
        while True:
            before = self.cpu
            self.settle(quiet)
            if self.cpu - before < quiet / 50 and not self._is_held_up():
                return self.heard_at - self.sent_at

    def _is_held_up(self):
        """On a busy machine, a thread may have waited all that time for a core or the disk."""
        for status in Path(f"/proc/{self.process.pid}/task").glob("*/status"):
            with contextlib.suppress(OSError):
                if re.search(r"State:\s*[RD]", status.read_text()):
                    return True
        return False

    def listen(self, seconds):
        end = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > end)

    def rest_from_survey(self):
        """The survey starts a moment after a change."""
        self.rest(0.3)

    def do(self, *keys):
        """The seconds until all that the keys cause is drawn."""
        self.press(*keys, quiet=0)
        return self.rest()


@measures("app.start-cold", "app.start")
def starting(sample):
    def start(*, cold):
        if cold:
            sample.drop_cache()
        with App(sample) as app:
            return app.started()

    times = 3 if sample.entries <= K10 else 1
    yield "app.start-cold", median(start(cold=True) for _ in range(times))
    yield "app.start", median(start(cold=False) for _ in range(times + 2))


@measures(
    *("app.cursor-busy", "app.cursor", "app.cursor-bytes", "app.read", "app.search-busy"),
    *("app.search", "app.filter", "app.memory", "app.idle-bytes", "app.idle-cpu", "app.quit"),
)
def browsing(sample):
    sample.drop_cache()
    sample.run("preview", *sample.options)
    with App(sample) as app:
        app.started()
        app.settle(0.05)
        yield "app.cursor-busy", p95([app.press(key, quiet=0.03).first for key in "jk" * 10])
        app.rest_from_survey()
        yield "app.read", median([app.do(key) for key in "jk" * 3][1::2])
        moves = [app.press("j", quiet=0.03) for _ in range(30)]
        yield "app.cursor", median(move.last for move in moves)
        yield "app.cursor-bytes", median(move.size for move in moves) / 1000
        yield from _searching(app, sample)
        yield "app.memory", app.peak_megabytes
        app.do(ESCAPE)
        app.rest_from_survey()
        drawn, cpu = len(app.raw), app.cpu
        seconds = 3 if sample.entries <= K else 10  # a large store's checks are dear and rare
        app.listen(seconds)
        yield "app.idle-bytes", (len(app.raw) - drawn) / 1000
        yield "app.idle-cpu", (app.cpu - cpu) / seconds * 100
        app.send("q")
        app.process.wait()
        yield "app.quit", time.perf_counter() - app.sent_at


def _searching(app, sample):
    def erase(query):
        app.do(BACKSPACE * len(query))

    first, *queries = sample.queries[:4]
    app.press("/", quiet=0.03)
    yield "app.search-busy", p95([app.press(key, quiet=0.03).first for key in first])
    erase(first)
    times = []
    for query in queries:
        times += map(app.do, query)
        erase(query)
    yield "app.search", p95(times)
    query = f"-origin:auto age:>30d {first[:2]}"
    yield "app.filter", p95(list(map(app.do, query)))
    # A refused query would be quick too.
    assert "filters hide" in app.text or not re.search(r"\b0 matches", app.text), app.text


@measures("app.regroup", *(f"app.view-{name}" for name in _VIEWS))
def looking(sample):
    with App(sample) as app:
        app.started()
        app.rest_from_survey()
        for name, key in _VIEWS.items():
            if name != "review" or sample.entries <= K10:  # beyond, it is the full review
                yield f"app.view-{name}", app.do(key)
        app.do("1")
        for grouping in ("tag", "automatic"):
            app.do("g")
            app.do(grouping)
            seconds = app.do(ENTER)
            if grouping == "tag":
                yield "app.regroup", seconds


@measures(
    *("app.outside", "app.outside-busy"),
    *("app.forget", "app.undo", "app.forget-many", "app.undo-many"),
)
def changing(sample):
    def written_outside(word):
        app.sent_at = file.insert(f" {word} ")
        seconds = app.hear(word)
        app.rest_from_survey()
        return seconds

    file = in_new_process(sample.first_entry_file)
    with App(sample) as app:
        app.started()
        app.listen(_INTO_SURVEY_SECONDS)
        yield "app.outside-busy", written_outside("QQ0")
        yield "app.outside", median(map(written_outside, ("QQ1", "QQ2", "QQ3")))
        if sample.is_writable:
            yield from _forgetting(app, sample, 1, "")
            count = min(sample.entries // 10, 1000)
            _mark(app, count)
            yield from _forgetting(app, sample, count, "-many")


def _forgetting(app, sample, count, suffix):
    for name, key, gone in (("forget", "d", count), ("undo", "u", 0)):
        app.rest_from_survey()
        if sample.format == "atoms":  # a tombstone stays in the list, so the total doesn't change
            yield f"app.{name}{suffix}", app.do(key)
        else:
            app.send(key)
            yield f"app.{name}{suffix}", app.hear(f" of {sample.entries - gone:,} reach")
    app.rest_from_survey()


def _mark(app, count):
    app.do("v", _PAGE_DOWN * (count // SCREEN[1]), "v", "j")
    app.see(" marked")
    while missing := count - int(re.search(r"([\d,]+) marked", app.text)[1].replace(",", "")):
        assert missing > 0, app.text
        # Space on a group's heading would mark the whole group.
        app.do("j" * (missing - 1), "v", "j")
