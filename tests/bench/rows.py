"""What is measured, and the target of each."""

from typing import NamedTuple

from bench.samples import PROJECTS

K, K10, K100 = 1_000, 10_000, 100_000


class Row(NamedTuple):
    words: str
    targets: dict[int, float]
    """By entries. A target holds for every smaller store too. A time's is a ratio to F."""
    unit: str = "s"

    def target(self, entries):
        return next((most for size, most in sorted(self.targets.items()) if entries <= size), None)


def _view(name):
    return Row(f"open {name}", {K: 1, K10: 3, K100: 30})


ROWS = {
    "app.start-cold": Row("start, no cache", {K: 2, K10: 5}),
    "app.start": Row("start, cached", {K10: 2, K100: 5}),
    "app.cursor-busy": Row("cursor key just after the start, p95", {K100: 0.3}),
    "app.cursor": Row("cursor key, median", {K100: 0.09}),
    "app.cursor-bytes": Row("cursor key, drawn", {K100: 5}, "KB"),
    "app.read": Row("return to the first entry", {K100: 0.3}),
    "app.search-busy": Row("search key echoed while indexing, p95", {K100: 0.3}),
    "app.search": Row("search key, p95", {K100: 0.3}),
    "app.filter": Row("filter key, p95", {K100: 0.3}),
    "app.memory": Row("peak memory, searching", {K100: 400}, "MB"),
    "app.idle-bytes": Row("idle, drawn", {K100: 0}, "KB"),
    "app.idle-cpu": Row("idle, share of a core", {K100: 1}, "%"),
    "app.outside": Row("an outside write until it is on screen", {K10: 1.5}),
    "app.outside-busy": Row("an outside write just after the start", {K10: 1.5}),
    "app.regroup": Row("regroup by tag", {K10: 1, K100: 5}),
    "app.view-review": _view("Review"),
    "app.view-context": _view("Context"),
    "app.view-doctor": _view("Doctor"),
    "app.view-activity": _view("Activity"),
    "app.view-history": _view("History"),
    "app.view-settings": _view("Settings"),
    "app.forget": Row("forget one entry", {K: 0.5, K10: 1.5}),
    "app.undo": Row("undo that", {K: 0.5, K10: 1.5}),
    "app.forget-many": Row("forget a tenth, at most 1,000, marked", {K10: 2}),
    "app.undo-many": Row("undo that batch", {K10: 5}),
    "app.quit": Row("quit", {K10: 0.5, K100: 1}),
    "command.search-cold": Row("`search`, no cache", {K: 2.5, K10: 10}),
    "command.search": Row("`search`, cached", {K10: 1.5, K100: 6}),
    "command.preview": Row("`preview`", {K10: 1.5, K100: 6}),
    "command.add": Row("`add`", {K: 1.5, K10: 3}),
    "command.undo": Row("`undo`", {K: 1.5, K10: 3}),
    "command.import": Row("`import` of the whole store", {K: 5, K10: 30}),
    "python.open": Row("`open_project`, cached", {K10: 1, K100: 6}),
    "python.query": Row("ranked query, median", {K10: 0.006, K100: 0.06}),
    "python.add-first": Row("first add in a process", {K10: 1}),
    "python.add": Row("add with duplicate check, median", {K10: 0.4}),
    "python.review": Row("full review", {K10: 15, K100: 225}),
    "agent.hook-start": Row("`hook`, session start", {K: 0.6}),
    "agent.hook": Row("`hook`, prompt", {K: 0.6}),
    "agent.mcp-start": Row("`mcp`, until its tools are listed", {}),
    "agent.mcp-search": Row("memory tool, search, median", {K: 0.1, K10: 0.5}),
    "agent.mcp-add": Row("memory tool, add, median", {K: 0.3, K10: 1.5}),
}

_EXCEPTIONS = {
    # The store is one file, which every write rewrites.
    ("python.add", "memoir"): {K10: 1},
    # Finding the stores takes longer than reading them.
    ("app.start", PROJECTS): {K10: 5},
    ("app.start-cold", PROJECTS): {K10: 8},
    ("command.search", PROJECTS): {K10: 4},
    ("command.preview", PROJECTS): {K10: 4},
}


def row_for(name, sample):
    row = ROWS[name]
    targets = _EXCEPTIONS.get((name, sample.format)) or _EXCEPTIONS.get((name, sample.size))
    return row._replace(targets=targets or row.targets)


def measures(*names):
    """Marks a function of a sample that yields `(name, value)` for some of these rows."""

    def mark(function):
        function.rows = names
        return function

    return mark
