"""Doctor: what is wrong, the diff of each safe fix, and the facts about each store."""

import os
from collections.abc import Hashable, Iterable, Iterator, Sequence

from loresift.change import Change
from loresift.doctor import next_fixes
from loresift.report import Diagnosis, Report
from loresift_tui.facts import all_facts
from loresift_tui.i18n import N_, _, caption, ngettext
from loresift_tui.keys import key, key_for
from loresift_tui.labels import store_label
from loresift_tui.safe_text import covered, credentials_in, one_line
from loresift_tui.screens.dialogs import confirm
from loresift_tui.session import flow
from loresift_tui.text.diff import diffs
from loresift_tui.text.spans import Line, Para, fit, para, spread
from loresift_tui.views.base import ListView, entitle
from loresift_tui.views.report_page import entry_names, fact_page
from loresift_tui.widgets.row_list import RowList
from loresift_tui.wording import name_of, say

type Row = Diagnosis | Report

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
            self.page.show(self._page(row, await self._diffs(row.fix) if row.fix else ()))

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
        changes = next_fixes(self._found)
        if await confirm(_("Make all safe fixes"), await self._diffs(changes), _("fix")):
            await self.session.apply(changes, "fix")

    def action_go(self) -> None:
        if found := self._diagnosis:
            self.post_message(self.Reveal([(found.store, id) for id in found.ids]))

    async def _diffs(self, changes: Sequence[Change]) -> Iterator[Para]:
        project = self.project
        changed = await self.session.run("doctor", lambda: project.changes.diffs(changes))
        paths = {diff.path for diff in changed}
        secrets = credentials_in(entry for entry in project.entries() if entry.path in paths)
        return diffs(
            (self._short(d.path), covered(d.before or "", secrets), covered(d.after or "", secrets))
            for d in changed
        )

    def _short(self, path: str) -> str:
        """From its store's name on, as a store may lie deep in the home folder."""
        for store in self.project.stores:
            if path.startswith(folder := f"{store.source.path}{os.sep}"):
                return f"{store_label(self.project, store)}: {path.removeprefix(folder)}"
        return path

    def _page(self, found: Diagnosis, change: Iterable[Para]) -> Iterator[Para]:
        """The change comes early, to be in sight on a small screen."""
        sign, ink = _SIGNS[found.severity]
        words = [(caption(name_of(found.severity).capitalize()), ink), (say(found.reason), "")]
        yield Para(words, [(sign, ink)])
        if found.fix:
            does = _("makes this change, which can be undone:")
            yield Para([(does, "muted")], [(key_for("doctor.fix") + " ", "key")])
            yield from change
        elif found.path not in say(found.reason):
            yield Para([(one_line(found.path), "faint")], [("  ", "")])
        yield from entry_names(self.project, [(found.store, id) for id in found.ids])

    def _paint(self, row: Row, width: int) -> Line:
        if isinstance(row, Report):
            return fit([("≡ ", "faint"), (say(row.title), "muted")], width)
        project, line = self.project, [_SIGNS[row.severity]]
        if len(project.stores) > 1 and (store := project.candidates.get(row.store)):
            line += [*fit([(store_label(project, store), "heading")], width // 3), (" ", "")]
        fixable = [(_("fixable"), "good")] * bool(row.fix)
        return spread([*line, (say(row.reason), "")], fixable, width)


def _identify(row: Row) -> Hashable:
    return say(row.title) if isinstance(row, Report) else (row.store, row.path, row.reason.code)
