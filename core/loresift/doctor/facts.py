"""Diagnostics: where things are, how large they are, and what the agent is sent."""

import contextlib
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from hashlib import sha1
from pathlib import Path

from loresift import __version__
from loresift.reason import Reason, why
from loresift.report import Cell, Moment, Report, Row
from loresift.storage.journal import KEEP_DAYS
from loresift.stores.store import Store
from loresift.units import well_formed


def fact(name: Reason, value: Cell) -> Row:
    return Row((name, value))


def diagnostics(
    stores: Sequence[Store],
    rows: Iterable[Row] = (),
    store_rows: Callable[[Store], Iterable[Row]] = lambda _: (),
) -> list[Report]:
    """A table for each store that exists, then one for the program.

    `store_rows` and `rows` add the facts that are known further up, such as the last extraction.
    """
    columns = (why("facts.name"), why("facts.value"))
    reports = [
        Report(
            why("facts.store", name=store.name, format=store.source.format),
            columns,
            (*_about_store(store), *store_rows(store)),
            store.selection().notes,
        )
        for store in stores
        if store.snapshot.exists
    ]
    own = (*(_about_program(stores[0]) if stores else ()), *rows)
    return [*reports, Report(why("facts.program", version=__version__), columns, own)]


def _about_store(store: Store) -> Iterator[Row]:
    source, snapshot = store.source, store.snapshot
    yield fact(why("facts.project"), source.project)
    yield fact(why("facts.path"), str(source.path))
    if snapshot.unreadable:
        yield fact(why("facts.entries"), snapshot.unreadable)
    else:
        yield from _about_entries(store)
    yield fact(why("facts.unreadable"), len(snapshot.problems))
    yield fact(why("facts.cache"), _usage(source.cache_dir))
    steps = store.journal.steps()
    yield fact(why("facts.history"), why("facts.steps", count=len(steps), days=KEEP_DAYS))
    yield fact(why("facts.journal"), _usage(store.journal.folder))
    if steps:
        yield fact(why("facts.last-step"), Moment(steps[-1].time))


def _about_entries(store: Store) -> Iterator[Row]:
    entries, selection = store.entries.values(), store.selection()
    statuses = Counter(entry.status for entry in entries)
    counts = [why("facts.count", count=count, of=status) for status, count in statuses.items()]
    if pinned := sum(entry.pinned for entry in entries):
        counts.append(why("facts.count", count=pinned, of="pinned"))
    total = why("facts.counts", count=len(entries), parts=counts) if counts else 0
    yield fact(why("facts.entries"), total)
    marks = Counter(selection.marks.values())
    sent = why("facts.marks", full=marks["full"], partial=marks["partial"], ask=marks["on-demand"])
    yield fact(why("facts.sent"), sent if selection.exact else why("facts.estimate", value=sent))
    share = why("facts.share", used=selection.used, budget=selection.budget, unit=selection.unit)
    yield fact(why("facts.budget"), share)
    if selection.text:
        digest = sha1(well_formed(selection.text).encode(), usedforsecurity=False)
        yield fact(why("facts.digest"), digest.hexdigest()[:12])


def _about_program(store: Store) -> Iterator[Row]:
    env = store.source.env
    yield fact(why("facts.settings"), str(store.source.user.path))
    yield fact(why("facts.caches"), _usage(env.cache_dir))
    yield fact(why("facts.state"), _usage(env.state_dir))


def _usage(folder: Path) -> Reason:
    size = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):
                size += os.lstat(os.path.join(parent, name)).st_size
    return why("facts.usage", size=size, path=str(folder))
