"""Entries in groups and in order, as the rows of the Memories list."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter

from loresift.entry import ACTIVE, Entry
from loresift.project import Project
from loresift.reason import Problem
from loresift.stores.store import Store
from loresift.units import to_datetime
from loresift_tui.i18n import N_, _
from loresift_tui.labels import folder_label, store_label
from loresift_tui.marks import GLYPHS, MEANINGS
from loresift_tui.safe_text import one_line, shown_line
from loresift_tui.wording import name_of

GROUPINGS = {
    "auto": N_("automatic"),
    "state": N_("pinned, project, retired"),
    "injection": N_("what the agent gets"),
    "kind": N_("kind"),
    "tag": N_("tag"),
    "origin": N_("origin"),
    "day": N_("day"),
    "session": N_("agent session"),
    "store": N_("store"),
    "project": N_("project"),
    "none": N_("no groups"),
}
ORDERS = {
    "own": N_("the store's own order"),
    "updated": N_("last changed"),
    "created": N_("oldest first"),
    "title": N_("title"),
    "size": N_("largest first"),
}

_SORT_KEYS: dict[str, Callable[[Entry], int | str]] = {
    "updated": lambda entry: -entry.updated,
    "created": attrgetter("created"),
    "title": lambda entry: entry.label.casefold(),
    "size": lambda entry: -len(entry.title) - len(entry.body),
}
_STATES = (N_("Pinned"), N_("Project"), N_("Retired"))
_QUARTER_HOUR = 900_000
"""Every time zone's midnight falls on one."""


@dataclass(frozen=True, slots=True)
class Group:
    id: str
    label: str
    entries: Sequence[Entry] = ()
    parts: Sequence[Group] = ()
    """Smaller groups that share out the entries."""
    problems: Sequence[Problem] = ()
    starts_folded: bool = False
    depth: int = 0
    store: Store | None = None
    changed: int = 0
    """The last change, for a group that is a project."""


type Row = Entry | Group | Problem


def identify(row: Row) -> Hashable:
    if isinstance(row, Entry):
        return row.id, row.store
    return row.id if isinstance(row, Group) else (row.path, row.line, row.reason.code)


def arrange(project: Project, grouping: str, order: str) -> list[Group]:
    """A group with no label stands for its entries alone."""
    stores = [store for store in project.stores if store.entries or not store.snapshot.unreadable]
    lists = {store: _sorted(store.ranked(), order) for store in stores}
    if grouping == "auto":
        several = "store" if len(stores) > 1 else "state"
        grouping = "project" if project.scope == "all" else several
    if grouping == "project":
        groups = _by_project(project, lists)
    elif grouping == "store":
        groups = [
            _of_store(project, s, store_label(project, s), found, 0) for s, found in lists.items()
        ]
    else:
        entries = [entry for found in lists.values() for entry in found]
        groups = _by_value(project, grouping, _sorted(entries, order if stores[1:] else "own"))
    if problems := project.problems():
        groups.insert(0, Group("problems", _("Unreadable"), problems=problems))
    return groups


def flatten(groups: Iterable[Group], is_folded: Callable[[Group], bool]) -> list[Row]:
    rows: list[Row] = []
    for group in groups:
        if group.label:
            rows.append(group)
        if not is_folded(group):
            rows += flatten(group.parts, is_folded) or group.problems or group.entries
    return rows


def _sorted(entries: Sequence[Entry], order: str) -> Sequence[Entry]:
    return sorted(entries, key=_SORT_KEYS[order]) if order in _SORT_KEYS else entries


def _by_state(project: Project, entries: Sequence[Entry], prefix: str, depth: int) -> list[Group]:
    def is_live(pin: Entry) -> bool:
        return pin.status == ACTIVE or project.injection(pin) != "none"

    shares = (
        [entry for entry in entries if entry.pinned and is_live(entry)],
        [entry for entry in entries if entry.status == ACTIVE and not entry.pinned],
        [e for e in entries if e.status != ACTIVE and not (e.pinned and is_live(e))],
    )
    return [
        Group(prefix + name, _(name), share, starts_folded=share is shares[2], depth=depth)
        for name, share in zip(_STATES, shares, strict=True)
        if share
    ]


def _of_store(
    project: Project, store: Store, label: str, entries: Sequence[Entry], depth: int
) -> Group:
    parts = _by_state(project, entries, store.key, depth + 1)
    is_plain = len(parts) == 1 and not parts[0].starts_folded
    return Group(store.key, label, entries, () if is_plain else parts, depth=depth, store=store)


def _by_project(project: Project, lists: Mapping[Store, Sequence[Entry]]) -> list[Group]:
    parts: dict[str, list[Group]] = defaultdict(list)
    for store, entries in lists.items():
        parts[store.source.project].append(
            _of_store(project, store, one_line(store.name), entries, 1)
        )
    groups = []
    for path, stores in parts.items():
        entries = [entry for part in stores for entry in part.entries]
        changed = max(map(attrgetter("updated"), entries), default=0)
        folded = len(parts) > 1
        groups.append(Group(path, folder_label(path), entries, stores, (), folded, changed=changed))
    return sorted(groups, key=lambda group: -group.changed)


def _by_value(project: Project, grouping: str, entries: Sequence[Entry]) -> list[Group]:
    if grouping == "state":
        return _by_state(project, entries, "", 0)
    if grouping == "none":
        return [Group("", "", entries)]
    values_of = _values(project, grouping)
    shares: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        for value in values_of(entry) or ("",):
            shares[value].append(entry)
    if grouping == "injection":
        labels: dict[str, str] = {mark: _(MEANINGS[mark]) for mark in GLYPHS if mark in shares}
    elif grouping == "day":
        labels = {day: day for day in sorted(shares, reverse=True)}
    else:
        word = name_of if grouping in ("kind", "origin") else shown_line
        largest_first = sorted(shares, key=lambda value: (not value, -len(shares[value])))
        labels = {value: word(value).strip() or _("(none)") for value in largest_first}
    return [Group(f"{grouping}:{value}", label, shares[value]) for value, label in labels.items()]


def _values(project: Project, grouping: str) -> Callable[[Entry], Sequence[str]]:
    if grouping == "tag":
        return lambda entry: tuple(dict.fromkeys(entry.tags))
    if grouping == "injection":
        selections = {store.key: store.selection() for store in project.stores}
        return lambda entry: (selections[entry.store].mark(entry),)
    if grouping == "day":
        days: dict[int, tuple[str]] = {}

        def day(entry: Entry) -> tuple[str]:
            if (slot := entry.updated // _QUARTER_HOUR) not in days:
                days[slot] = (to_datetime(max(entry.updated, 0)).astimezone().date().isoformat(),)
            return days[slot]

        return day
    return lambda entry: (getattr(entry, grouping) or "",)
