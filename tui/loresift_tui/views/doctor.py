"""Doctor: what is wrong, the diff of each safe fix, and the facts about each store."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from loresift.doctor import next_fixes
from loresift.report import Diagnosis, Report
from loresift_tui.facts import all_facts
from loresift_tui.i18n import N_, _, caption, ngettext
from loresift_tui.keys import key, key_for
from loresift_tui.safe_text import one_line
from loresift_tui.screens.dialogs import confirm
from loresift_tui.session import flow
from loresift_tui.text.diff import diffs
from loresift_tui.text.spans import BLANK, Line, Para, fit, para
from loresift_tui.views.base import ListView, entitle
from loresift_tui.views.report_page import entry_names, fact_page
from loresift_tui.widgets.row_list import RowList
from loresift_tui.wording import name_of, say

Row = Diagnosis | Report

_SIGNS = {"error": ("✗ ", "bad"), "warning": ("! ", "warn"), "note": ("· ", "muted")}


class Doctor(ListView[Row]):
    BINDINGS = [
        key("f", "fix", N_("Make this fix"), id="doctor.fix", hint=N_("fix")),
        key("F", "fix_all", N_("Make all safe fixes"), id="doctor.all", hint=N_("fix all")),
        key("g", "go", N_("Go to its entries"), id="doctor.go", hint=N_("go to entries")),
    ]

    def __init__(self) -> None:
        super().__init__(RowList(self._paint, _identify), classes="stacked")
        self._found: list[Diagnosis] = []

    @property
    def _diagnosis(self) -> Diagnosis | None:
        return row if isinstance(row := self.list.current, Diagnosis) else None

    @flow(latest=True)
    async def update(self) -> None:
        session, project = self.session, self.project
        if not self.list.rows:
            self.list.show((), empty=[para(_("Examining…"), "muted")])
        self._found = await session.run("doctor", project.examine)
        watching = session.watcher.mode if session.watcher else None
        facts = await session.run("doctor", lambda: all_facts(project, watching))
        self.list.show([*self._found, *facts])
        count = len(self._found)
        title = ngettext("{count:,} finding", "{count:,} findings", count).format(count=count)
        entitle(self.list, title if count else _("Nothing is wrong"))
        self.read_current()

    @flow(latest=True)
    async def read_current(self, *, keep_scroll: bool = False) -> None:
        row, project = self.list.current, self.project
        self.refresh_bindings()
        if isinstance(row, Report):
            self.page.show(fact_page(row))
        elif row:
            self.session.look_at(project.candidates.get(row.store))
            text = list(self._page(row))
            self.page.show(text)
            if row.fix:
                changed = await self.session.run("doctor", lambda: project.changes.diffs(row.fix))
                self.page.show([*text, *diffs((d.path, d.before, d.after) for d in changed)])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        match action:
            case "fix":
                return bool(self._diagnosis and self._diagnosis.fix)
            case "fix_all":
                return any(found.fix for found in self._found)
            case "go":
                return bool(self._diagnosis and self._diagnosis.ids)
        return super().check_action(action, parameters)

    @flow()
    async def action_fix(self) -> None:
        if found := self._diagnosis:
            await self.session.apply(found.fix, "fix")

    @flow()
    async def action_fix_all(self) -> None:
        changes, project = next_fixes(self._found), self.project
        changed = await self.session.run("doctor", lambda: project.changes.diffs(changes))
        text = diffs((diff.path, diff.before, diff.after) for diff in changed)
        if await confirm(_("Make all safe fixes"), text, _("fix")):
            await self.session.apply(changes, "fix")

    def action_go(self) -> None:
        if found := self._diagnosis:
            self.post_message(self.Reveal([(found.store, id) for id in found.ids]))

    def _page(self, found: Diagnosis) -> Iterator[Para]:
        sign, ink = _SIGNS[found.severity]
        words = [(caption(name_of(found.severity).capitalize()), ink), (say(found.reason), "")]
        yield Para(words, [(sign, ink)])
        yield Para([(one_line(found.path), "faint")], [("  ", "")])
        yield from entry_names(
            self.project, [(found.store, id) for id in found.ids], most=12 if found.fix else 500
        )
        if found.fix:
            yield BLANK
            yield Para(
                [
                    (key_for("doctor.fix"), "key"),
                    (" " + _("makes this change, which can be undone:"), "muted"),
                ]
            )

    def _paint(self, row: Row, width: int) -> Line:
        if isinstance(row, Report):
            return fit([("≡ ", "faint"), (say(row.title), "muted")], width)
        fixable = [(_("fixable") + " ", "good")] * bool(row.fix)
        return fit([_SIGNS[row.severity], *fixable, (say(row.reason), "")], width)


def _identify(row: Row) -> Hashable:
    return say(row.title) if isinstance(row, Report) else (row.store, row.path, row.reason.code)
