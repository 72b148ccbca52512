"""What agents have been sent and what they have stored, for the app and the doctor to show."""

from collections.abc import Iterable, Iterator
from hashlib import sha1
from itertools import groupby, islice

from loresift.agent.dsh_logs import Logged, logged_blocks
from loresift.agent.log import EXTRACTIONS, Log, Run
from loresift.agent.scratch import Scratch
from loresift.agent.sessions import Sent, Session, Sessions
from loresift.project import Project
from loresift.reason import Reason, why
from loresift.report import Cell, Moment, Report, Row
from loresift.selection import Ask
from loresift.stores.connections import connections, left_to_plugin
from loresift.stores.store import Store
from loresift.units import utf8_size

MAX_ROWS = 100


def connected_hosts(project: Project) -> dict[str, str]:
    """The format that each connected host is served, tightest host first."""
    roots = {store.source.root for store in _servable(project)} if project.scope != "all" else ()
    found = (connections(project.user, root) for root in (project.root, *roots) if root)
    return {host: format for served in found for host, format in served.items()}


def last_extraction(project: Project) -> Run | None:
    """None if loresift has never extracted here. A plugin's own runs are unknown to us."""
    return next((run for run in _runs(project) if run.job in EXTRACTIONS), None)


def reports(project: Project) -> list[Report]:
    """Sessions, scratch notes and runs. It reads logs from disk, so call it from a thread."""
    return [_sessions(project), _scratch(project), _log(project)]


def _servable(project: Project) -> list[Store]:
    return [store for store in project.candidates.values() if store.source.traits.servable]


def _sessions(project: Project) -> Report:
    now = project.env.clock()
    dated = [pair for store in _servable(project) for pair in _session_rows(store, now)]
    rows = tuple(row for _, row in sorted(dated, key=lambda pair: -pair[0])[:MAX_ROWS])
    columns = (
        why("activity.column.sent"),
        why("activity.column.state"),
        why("activity.column.host"),
        why("activity.column.store"),
        why("activity.column.session"),
        why("activity.column.bytes"),
        why("activity.column.sendings"),
        why("activity.column.digest"),
    )
    empty = why("activity.no-sessions") if connected_hosts(project) else why("activity.no-hosts")
    return Report(why("activity.sessions"), columns, rows, () if rows else (empty,))


def _session_rows(store: Store, now: int) -> Iterator[tuple[int, Row]]:
    for session in Sessions(store).recent():
        sent = session.sent or Sent(session.active, "", ())
        yield sent.time, _own_row(store, session, sent, now)
    plugin, root = store.source.traits.plugin, store.source.root
    for block in logged_blocks(store.source.env, root) if plugin and root else ():
        if block.plugin.rpartition("/")[2] == plugin:
            yield block.time, _plugin_row(store, block, now)


def _own_row(store: Store, session: Session, sent: Sent, now: int) -> Row:
    notes = tuple(note for note in Scratch(store).all() if note.session == session.id)
    today = store.select(Ask(now, session.host, sent.request, scratch=notes, picked=sent.picked))
    traits = store.source.traits
    # A block for a request is the same while its entries are, though their scores drift.
    same = {*today.ids} == {*sent.ids} if traits.takes_request else today.text == sent.text
    if same:
        state = why("activity.current")
    elif traits.frozen_per_session:
        state = why("activity.frozen")
    else:
        state = why("activity.out-of-date")
    cells = _cells(sent.time, state, session.host, store, session.id, sent.text, session.sendings)
    ids = tuple(id for id in sent.ids if id in store.entries)
    return Row(cells, ids, sent.text, None if same else today.text)


def _plugin_row(store: Store, block: Logged, now: int) -> Row:
    """The plugin words its block in its own way, so it is judged by the entries that it holds."""
    today = store.select(Ask(now, None, block.request))
    sent = " ".join(block.text.split())
    chosen = [store.entries[id] for id in today.ids if id in store.entries]
    held = [e for e in chosen if e.id in sent or " ".join(e.label.split())[:80] in sent]
    edited = any(entry.updated > block.time for entry in chosen)
    removed = any(step.time > block.time and step.count for step in store.journal.steps())
    if edited or removed or (today.exact and len(held) < len(chosen)):
        state = why("activity.out-of-date")
    else:
        state = why("activity.compacted") if block.compacted else why("activity.seems-current")
    host = why("activity.plugin", plugin=block.plugin)
    cells = _cells(block.time, state, host, store, block.session, block.text, block.sendings)
    return Row(cells, tuple(entry.id for entry in held), block.text, today.text)


def _cells(
    time: int, state: Reason, host: Cell, store: Store, session: str, text: str, sendings: int
) -> tuple[Cell, ...]:
    digest = sha1(text.encode("utf-8", "replace"), usedforsecurity=False).hexdigest()[:8]
    return (
        Moment(time),
        state,
        host,
        store.name,
        session,
        utf8_size(text),
        sendings,
        text and digest,
    )


def _scratch(project: Project) -> Report:
    for store in _servable(project)[:1]:
        Scratch(store).sweep()
    notes = [note for store in _servable(project) for note in Scratch(store).all()]
    rows = tuple(
        Row((Moment(note.updated), note.session, note.label), text=note.body)
        for note in sorted(notes, key=lambda note: -note.updated)[:MAX_ROWS]
    )
    columns = (
        why("activity.column.time"),
        why("activity.column.session"),
        why("activity.column.note"),
    )
    return Report(why("activity.scratch"), columns, rows, () if rows else (why("scratch.none"),))


def _runs(project: Project) -> list[Run]:
    runs = (run for store in project.candidates.values() for run in Log.of_store(store).runs())
    return sorted(runs, key=lambda run: -run.time)


def _log(project: Project) -> Report:
    own = _runs(project)
    faults = Log.of_user(project.env).runs()[: MAX_ROWS // 10]
    latest_first = sorted([*own, *faults], key=lambda run: -run.time)
    runs = list(_without_repeated_skips(latest_first))[:MAX_ROWS]
    notes = [
        why("activity.plugin-log", plugin=store.source.traits.plugin)
        for store in _servable(project)
        if left_to_plugin(store.source, "dsh")
    ]
    if not any(run.job in EXTRACTIONS for run in own):
        notes.append(why("activity.never-ran"))
    columns = (
        why("activity.column.time"),
        why("activity.column.job"),
        why("activity.column.stage"),
        why("activity.column.candidates"),
        why("activity.column.accepted"),
        why("activity.column.superseded"),
        why("activity.column.dropped"),
        why("activity.column.tokens"),
        why("activity.column.milliseconds"),
        why("activity.column.model"),
    )
    return Report(why("activity.log"), columns, tuple(map(_run_row, runs)), tuple(notes))


def _without_repeated_skips(runs: Iterable[Run]) -> Iterator[Run]:
    """With no model named, every turn is skipped, which would bury the runs that did something."""
    for (_, stage), alike in groupby(runs, lambda run: (run.job, run.stage)):
        yield from islice(alike, 1 if stage.startswith("skipped") else None)


def _run_row(run: Run) -> Row:
    tokens = [count for count in (run.tokens_in, run.tokens_out) if count is not None]
    causes = {**(run.dropped or {}), "invented-id": run.invented_ids}
    return Row(
        (
            Moment(run.time),
            why(f"job.{run.job}"),
            run.outcome,
            run.candidates,
            None if run.accepted is None else len(run.accepted),
            run.superseded,
            None if run.dropped is None else sum(run.dropped.values()),
            sum(tokens) if tokens else None,
            run.milliseconds,
            run.model,
        ),
        run.accepted or (),
        "\n".join(f"{code}: {count}" for code, count in causes.items() if count),
    )
