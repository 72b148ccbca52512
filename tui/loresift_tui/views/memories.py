"""Memories: every entry in groups, or those that a search finds, and the one being read."""

from collections.abc import Iterable, Mapping, Sequence

from textual.app import ComposeResult
from textual.containers import Vertical

from loresift.change import Outcome
from loresift.entry import Entry, Key
from loresift.reason import Problem
from loresift_tui.i18n import N_, _, ngettext
from loresift_tui.keys import key
from loresift_tui.labels import store_label
from loresift_tui.safe_text import one_line, shown_label
from loresift_tui.session import flow
from loresift_tui.text.spans import Line, Para
from loresift_tui.views import memory_rows
from loresift_tui.views.arrangement import GROUPINGS, ORDERS, Group, Row, arrange, flatten, identify
from loresift_tui.views.base import entitle
from loresift_tui.views.documents import DocumentView
from loresift_tui.views.entry_page import entry_page
from loresift_tui.views.entry_row import entry_row
from loresift_tui.widgets.row_list import RowList
lazy from loresift.review import Finding
lazy from loresift_tui.screens.dialogs import Option, Picker
lazy from loresift_tui.views.document_page import document_row
lazy from loresift_tui.views.search_box import Found, SearchBox

_FETCH_AHEAD = 80


class Memories(DocumentView[Row]):
    BINDINGS = [
        key("slash", "search", N_("Search and filter"), id="search", hint=N_("search"), rank=2),
        key("D", "search('is:doc ')", N_("Search the project's documents"), id="docs.search"),
        key(
            "escape",
            "clear",
            N_("Drop the marks, or the search"),
            id="clear",
            hint=N_("clear"),
            rank=1,
        ),
        key("left,h", "fold", N_("Fold this group"), id="group.fold"),
        key("z", "fold_all", N_("Fold or unfold all groups"), id="group.all"),
        key("g", "choose('group')", N_("Group by…"), id="group.by"),
        key("o", "choose('order')", N_("Sort by…"), id="order.by"),
        key("left_square_bracket", "chain(-1)", N_("Go to what this replaced"), id="chain.back"),
        key("right_square_bracket", "chain(1)", N_("Go to its successor"), id="chain.on"),
    ]

    def __init__(self) -> None:
        super().__init__(RowList(self._paint, identify))
        self._pane = Vertical(self.list, classes="pane list")
        self._chosen = {
            "group": self.session.preference("group", list(GROUPINGS)),
            "order": self.session.preference("order", list(ORDERS)),
        }
        self._groups: Sequence[Group] = ()
        self._folded: dict[str, bool] = {}
        self._suspects: Mapping[Key, Finding] = {}
        self._box: SearchBox | None = None
        self._found: Found | None = None
        self._wanted: Key | None = None
        """Where the cursor goes once the rows have caught up."""

    def compose(self) -> ComposeResult:
        yield from (self._pane, self.page)

    def on_mount(self) -> None:
        self._groups = arrange(self.project, *self._chosen.values())
        rows = flatten(self._groups, self._is_folded)
        first = next((at for at, row in enumerate(rows[:20]) if not isinstance(row, Group)), 0)
        self.list.show(rows, cursor=first, empty=memory_rows.nothing_here(self.project))
        self._entitle()
        self.call_after_refresh(self.read_current)

    @flow(latest=True)
    async def update(self) -> None:
        project, chosen = self.project, list(self._chosen.values())

        def prepare() -> list[Group]:
            for store in project.stores:
                store.selection()
            return arrange(project, *chosen)

        self._groups = await self.session.run("rows", prepare)
        if self._box and self._box.value.strip():
            self.read_current(keep_scroll=True)  # it needn't wait for the index
            await self._box.catch_up(again=True)
        else:
            self._show()

    def show_suspects(self, suspects: Mapping[Key, Finding]) -> None:
        self._suspects = suspects
        self.list.redraw()
        if self.display:
            self.read_current(keep_scroll=True)

    def show_found(self, found: Found | None) -> None:
        """The search box has a new answer. None ends the search, staying on the entry."""
        same = found and self._found and found.query == self._found.query
        if found is None and self._found and self.entry:
            self._wanted = self._wanted or self.entry.key
        self._found, self.matcher = found, found.matcher if found else None
        self._show(cursor=None if same or found is None else 0)

    def reveal(self, keys: Sequence[Key]) -> None:
        """Go to the first of these entries. Several are marked as well."""
        self._wanted = keys[0]
        self.marked = set(keys) if len(keys) > 1 else self.marked
        self._end_search()
        self.update()

    def follow(self, outcome: Outcome) -> None:
        if outcome.entries:
            self._wanted = outcome.entries[0].key
            self.update()

    def reverted(self, outcome: Outcome) -> None:
        self.follow(outcome)

    def read_current(self, *, keep_scroll: bool = False) -> None:
        if document := self.document:
            self.page.show(self.document_page(document), keep_scroll=keep_scroll)
            return entitle(self.page, one_line(document.id))
        row, project = self.list.current, self.project
        text: Iterable[Para] = ()
        store = None
        if isinstance(row, Entry) and (entry := project.get(row.key)):
            store = project.store(entry.store)
            text = entry_page(
                store,
                entry,
                store.selection(),
                finding=self._suspects.get(row.key),
                matcher=self.matcher,
            )
        elif isinstance(row, Group):
            text = memory_rows.group_page(project, row)
            store = project.candidates.get(row.entries[0].store) if row.entries else row.store
        elif isinstance(row, Problem):
            text = memory_rows.problem_page([row])
        self.page.show(text, keep_scroll=keep_scroll)
        store = store or self.session.store or next(iter(project.stores), None)
        self.session.look_at(store)
        # A title of the entry's own would redraw the whole pane on every move of the cursor.
        title = _("Stored in {store}").format(store=store_label(project, store)) if store else ""
        return entitle(self.page, title if isinstance(row, Entry) else "")

    def entries_under(self, row: Row) -> Sequence[Entry]:
        return row.entries if isinstance(row, Group) else super().entries_under(row)

    async def all_listed(self) -> Sequence[Entry]:
        return (
            await self._box.all_matches() if self._box and self._found else self.project.entries()
        )

    def marks_changed(self) -> None:
        super().marks_changed()
        self._entitle()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "clear":
            return bool(self.marked or self._found)
        return super().check_action(action, parameters)

    def on_row_list_moved(self, message: RowList.Moved) -> None:
        if self._box and self._found and self.list.cursor > len(self.list.rows) - _FETCH_AHEAD:
            self._box.fetch_rest()

    def on_row_list_clicked(self, message: RowList.Clicked) -> None:
        if message.again or isinstance(self.list.current, Group):
            self.action_enter()

    async def action_search(self, query: str | None = None) -> None:
        if self._box is None:
            self._box = SearchBox(self.list, self.show_found)
            await self._pane.mount(self._box, before=self.list)
        self.back_to_list()
        self._box.begin(query)

    def action_clear(self) -> None:
        if self.marked:
            self.marked = set()
            self.marks_changed()
        else:
            self._end_search()

    def action_enter(self) -> None:
        if isinstance(group := self.list.current, Group):
            self._folded[group.id] = not self._is_folded(group)
            self._show()
        else:
            super().action_enter()

    def action_fold(self) -> None:
        upwards = (self.list.rows[at] for at in range(self.list.cursor, -1, -1) if self.list.rows)
        groups = (row for row in upwards if isinstance(row, Group) and not self._is_folded(row))
        if group := next(groups, None):
            self._folded[group.id] = True
            self.list.move_to(self.list.find(group.id) or 0)
            self._show()

    def action_fold_all(self) -> None:
        groups = [group for group in self._groups if group.label]
        fold = not all(map(self._is_folded, groups))
        self._folded |= {group.id: fold for group in groups}
        self._show(cursor=0 if fold else None)

    @flow()
    async def action_choose(self, name: str) -> None:
        heading, choices = (_("Group by"), GROUPINGS) if name == "group" else (_("Sort by"), ORDERS)
        options = [Option(_(label), value) for value, label in choices.items()]
        if value := await Picker(heading, options, self._chosen[name]).ask():
            self._chosen[name] = value
            self.reveal([self.entry.key]) if self.entry else self.update()
            await self.session.prefer(name, value)

    @flow()
    async def action_chain(self, direction: int) -> None:
        if (entry := self.entry) is None:
            return
        store = self.project.store(entry.store)
        later = filter(None, [store.entries.get(entry.superseded_by or "")])
        linked = later if direction > 0 else store.predecessors(entry)
        options = [Option(shown_label(other), other.key) for other in linked]
        if not options:
            self.session.say(_("The chain ends here"))
        elif len(options) == 1:
            self.reveal([options[0].value])
        elif chosen := await Picker(_("Go to what this replaced"), options).ask():
            self.reveal([chosen])

    def _end_search(self) -> None:
        if self._box:
            self._box.end()

    def _is_folded(self, group: Group) -> bool:
        return self._folded.get(group.id, group.starts_folded)

    def _unfold_to(self, groups: Sequence[Group], entry: Entry) -> None:
        for group in groups:
            if any(other is entry for other in group.entries):
                self._folded[group.id] = False
                return self._unfold_to(group.parts, entry)
        return None

    def _show(self, cursor: int | None = None) -> None:
        before, wanted = self.list.current, self._wanted and self.project.get(self._wanted)
        self._wanted = None
        rows: Sequence[Row]
        if self._found:
            rows = self._found.entries
            empty = self._found.empty
        else:
            if wanted:
                self._unfold_to(self._groups, wanted)
            rows = flatten(self._groups, self._is_folded)
            empty = memory_rows.nothing_here(self.project)
        self.list.show(rows, cursor=cursor, empty=empty)
        if wanted and (index := self.list.find(identify(wanted))) is not None:
            self.list.move_to(index)
        self.marked = {key for key in self.marked if self.project.get(key)}
        after = self.list.current
        stayed = before is not None and after is not None and identify(before) == identify(after)
        self.read_current(keep_scroll=stayed)
        self._entitle()
        self.refresh_bindings()

    def _entitle(self) -> None:
        stores = self.project.stores
        total = sum(len(store.entries) for store in stores)
        marks = (mark for store in stores for mark in store.selection().marks.values())
        title = ngettext(
            "{sent:,} of {total:,} reaches the agent",
            "{sent:,} of {total:,} reach the agent",
            total,
        ).format(sent=sum(mark in ("full", "partial") for mark in marks), total=total)
        asides = [_("{count:,} marked").format(count=len(self.marked))] * bool(self.marked)
        if self._found:
            title, asides = self._found.title, [*asides, *self._found.asides]
        entitle(self._pane, title if total or self._found else "", " · ".join(asides))

    def _paint(self, row: Row, width: int) -> Line:
        now, found = self.project.env.clock(), self._found
        if isinstance(row, Group):
            return memory_rows.group_row(row, self._is_folded(row), width, now)
        if isinstance(row, Problem):
            return memory_rows.problem_row(row, width)
        if self.is_document(row):
            return document_row(row, width, self.matcher)
        store = self.project.candidates.get(row.store)
        return entry_row(
            row,
            store.selection().mark(row) if store else "none",
            width,
            now,
            marked=row.key in self.marked,
            suspect=row.key in self._suspects,
            score=found.scores.get(row.key) if found else None,
            matcher=self.matcher,
        )
