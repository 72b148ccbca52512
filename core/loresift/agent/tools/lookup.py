"""The memory tool's search and list: filtered, counted and bounded."""

import json
from collections.abc import Collection, Sequence

from loresift.agent.options import read_options
from loresift.agent.scratch import Scratch
from loresift.agent.tools import notes
from loresift.agent.tools.arguments import MemoryArguments
from loresift.agent.tools.base import Answer, Call, describe
from loresift.entry import ACTIVE, Entry
from loresift.project import Project
from loresift.reason import Refusal, why
from loresift.units import utf8_size
lazy from loresift.search.analysis import terms

MAX_LIMIT = 100
MAX_ANSWER_BYTES = 16 << 10


def find(call: Call, given: MemoryArguments) -> Answer:
    store = call.served.store
    if reason := store.snapshot.unreadable:
        raise Refusal.because(reason)
    project = _scope(call, given)
    scratch = Scratch(store).notes(call.session) if call.session else ()
    if given.action == "search" and not given.tags and not given.query.strip():
        raise Refusal("tool.needs", action=given.action, argument="query")
    if given.query.strip():
        found = _search(project, scratch, given.query)
    else:
        found = [*scratch, *project.entries()]
    if tags := {tag.casefold() for tag in given.tags or ()}:
        found = [entry for entry in found if tags <= {tag.casefold() for tag in entry.tags}]
    if given.origin != "all":
        found = [entry for entry in found if (entry.origin == "auto") == (given.origin == "auto")]
    statuses = _statuses(project, given.statuses)
    # A note has no status, so no filter hides it.
    kept = [entry for entry in found if entry.status in statuses or entry in scratch]
    page = _page(call, project, kept[given.offset :][: min(given.limit, MAX_LIMIT)], scratch)
    end, unread = given.offset + len(page), len(store.snapshot.problems)
    return {
        "entries": page,
        "total": len(kept),
        "hidden_by_status": len(found) - len(kept),
        **({"next_offset": end} if end < len(kept) else {}),
        **call.notes([why("tool.unreadable-files", count=unread)] * bool(unread)),
    }


def _scope(call: Call, given: MemoryArguments) -> Project:
    if not given.all_projects:
        return call.served.project
    if not read_options(call.served.store).search_all_projects:
        raise Refusal("tool.all-projects-off", path=str(call.served.project.user.path))
    return call.desk.all_projects()


def _search(project: Project, scratch: Sequence[Entry], query: str) -> list[Entry]:
    results = project.finder.search(query, None)
    for problem in results.problems:
        raise Refusal.because(problem)
    wanted = {*terms(query)}
    # Notes are too few and too short-lived to index; as the newest knowledge, they go first.
    matching = [
        note
        for note in scratch
        if wanted.intersection(terms(text := f"{note.title}\n{note.body}"))
        or results.spans(text)
        or note.id in query
    ]
    return [*matching, *(hit.entry for hit in results.hits)]


def _statuses(project: Project, wanted: Sequence[str]) -> Collection[str]:
    known = {
        status: None
        for store in project.candidates.values()
        for status in store.source.traits.statuses
    }
    for status in wanted:
        if status not in (*known, "all"):
            choices = (*known, "all")
            raise Refusal("field.not-a-choice", field="status", value=status, choices=choices)
    return known if "all" in wanted else wanted or (ACTIVE,)


def _page(
    call: Call, project: Project, entries: Sequence[Entry], scratch: Sequence[Entry]
) -> list[Answer]:
    page: list[Answer] = []
    room = MAX_ANSWER_BYTES
    for entry in entries:
        room -= utf8_size(json.dumps(describe(entry), ensure_ascii=False))
        if page and room < 0:
            break
        shown = notes.show(call, entry) if entry in scratch else call.show(entry)
        if entry.store != call.served.store.key and (store := project.candidates.get(entry.store)):
            shown |= {"project": store.source.project, "source": store.source.format}
        page.append(shown)
    return page
