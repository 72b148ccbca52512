"""The box that searches as the user types. An old answer never replaces a newer one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from textual.suggester import Suggester

from loresift.entry import Entry, Key
from loresift_tui.i18n import N_, _, ngettext
from loresift_tui.keys import key, key_for
from loresift_tui.session import Session, flow, session_of
from loresift_tui.text.spans import BLANK, Matcher, Para, para
from loresift_tui.widgets.inputs import LineInput
from loresift_tui.widgets.row_list import RowList
from loresift_tui.wording import say
lazy from loresift.project import Project
lazy from loresift.search import Results

_FIRST_ROWS = 200
"""Enough to show at once. The rest follow when the cursor nears their end."""


@dataclass(frozen=True)
class Found:
    query: str
    entries: Sequence[Entry]
    scores: Mapping[Key, float]
    matcher: Matcher
    title: str
    asides: Sequence[str]
    advice: Sequence[Para]
    empty: Sequence[Para]
    """What to show in place of rows."""
    total: int
    provisional: bool


class SearchBox(LineInput):
    BINDINGS = [
        key("enter", "accept", N_("Go to the results"), id="search.accept", hint=N_("results")),
        key("tab", "complete", N_("Complete a filter"), id="search.complete", hint=N_("complete")),
        key("escape", "cancel", N_("End the search"), id="search.end", hint=N_("cancel")),
        key("down,ctrl+n", "step(1)", N_("Next row"), id="search.down"),
        key("up", "step(-1)", N_("Previous row"), id="search.up"),
    ]

    def __init__(self, rows: RowList[Any], show: Callable[[Found | None], None]) -> None:
        self._session = session_of(self)
        super().__init__(suggester=_Filters(self._session))
        self.add_class("box")
        self._rows, self._show = rows, show
        self._shown: Found | None = None

    def begin(self, query: str | None = None) -> None:
        if query is not None:
            self.value = query
            self.cursor_position = len(query)
        self.placeholder = _('words, "a phrase", -not, tag:, is:, age:>30d')
        self.display = True
        self.screen.set_focus(self)
        self._warm()

    def end(self) -> None:
        if self.display:
            self.value, self.display = "", False
            self.screen.set_focus(self._rows)
            self._answer(None)

    async def catch_up(self, *, again: bool = False) -> None:
        """Have the rows answer what is in the box. `again` after the entries have changed."""
        query = self.value
        if not query.strip():
            self._answer(None)
        elif self._shown is None or self._shown.query != query:
            await self._search(query, _FIRST_ROWS)
        elif again:
            await self._search(query, max(len(self._shown.entries), _FIRST_ROWS))

    @flow(latest=True)
    async def fetch_rest(self) -> None:
        if self._shown and len(self._shown.entries) < self._shown.total:
            await self._search(self.value, None)

    async def all_matches(self) -> list[Entry]:
        """Without the entries that match only some of the words, or a misspelling of them."""
        project, query = self._session.project, self.value
        results = await self._session.run("search", lambda: project.finder.narrow(query))
        return [hit.entry for hit in results.hits]

    def on_input_changed(self) -> None:
        self._follow_typing()

    async def action_accept(self) -> None:
        await self.catch_up()
        self.screen.set_focus(self._rows) if self._shown else self.end()

    def action_cancel(self) -> None:
        self.end()

    async def action_complete(self) -> None:
        if completion := await _Filters(self._session).get_suggestion(self.value):
            self.value = completion
            self.cursor_position = len(completion)
        else:
            await self.action_accept()

    async def action_step(self, rows: int) -> None:
        await self.catch_up()
        self._rows.action_step(rows)

    @flow(latest=True)
    async def _follow_typing(self) -> None:
        await self.catch_up()

    @flow(latest=True)
    async def _warm(self) -> None:
        project = self._session.project
        await self._session.run_long("index", _("Indexing"), lambda go: project.finder.warm(go))
        if self._shown and self._shown.provisional:
            await self._search(self.value, _FIRST_ROWS, wait=True)

    async def _search(self, query: str, limit: int | None, *, wait: bool = False) -> None:
        project = self._session.project
        found = await self._session.run(
            "index" if wait else "search",
            lambda: _found(project, query, project.finder.search(query, limit, wait)),
        )
        if query == self.value:
            self._answer(found)
            if found.provisional:
                self._warm()

    def _answer(self, found: Found | None) -> None:
        if found or self._shown:
            self._shown = found
            self._show(found)
            if found and found.advice and found.entries:
                self._session.say(found.advice[0].spans[0][0])


class _Filters(Suggester):
    def __init__(self, session: Session) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._session = session

    async def get_suggestion(self, value: str) -> str | None:
        project = self._session.project
        completions = await self._session.run("complete", lambda: project.finder.complete(value))
        return next((text for text in completions if text.isprintable()), None)


def _found(project: Project, query: str, results: Results) -> Found:
    count, hidden = results.total, results.hidden
    advice = [para(say(problem), "warn") for problem in results.problems]
    asides = [_("filters hide {count:,}").format(count=hidden)] * bool(hidden)
    return Found(
        query,
        [hit.entry for hit in results.hits],
        {hit.entry.key: hit.score for hit in results.hits} if results.ranked else {},
        results.spans,
        ngettext("{count:,} match", "{count:,} matches", count).format(count=count),
        asides + [_("not ranked yet")] * results.provisional,
        advice,
        [para(_why_empty(project, query)), BLANK, *advice] if not count else (),
        count,
        results.provisional,
    )


def _why_empty(project: Project, query: str) -> str:
    if "is:doc" in query.split() and not any(s.entries for s in project.workspaces.documents()):
        words = _("This project has no documents yet. On a memory, {key} writes it up as one.")
        return words.format(key=key_for("docs.propose"))
    return _("Nothing matches.")
