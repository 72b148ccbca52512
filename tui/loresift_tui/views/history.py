"""The history: each step with its diff, and the way to undo any one of them."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len

from loresift.stores.history import Past
from loresift.units import to_datetime
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key
from loresift_tui.past import changed_texts, what, who
from loresift_tui.session import flow
from loresift_tui.text.diff import diffs
from loresift_tui.text.spans import BLANK, Line, Para, para, spread
from loresift_tui.views.base import ListView, entitle
from loresift_tui.widgets.row_list import RowList
from loresift_tui.wording.amounts import short_age


class History(ListView[Past]):
    BINDINGS = [
        key("u", "revert", N_("Undo this step"), id="history.undo", hint=N_("undo this step")),
    ]

    def __init__(self) -> None:
        super().__init__(RowList(self._paint, lambda past: past.step.id), classes="stacked")

    @flow(latest=True)
    async def update(self) -> None:
        history = await self.session.run("read", self.project.changes.history)
        empty = [para(_("Nothing has been changed here with loresift yet."), "muted")]
        self.list.show(history, empty=empty)
        entitle(self.list, _("History"))
        self.read_current()
        self.refresh_bindings()

    @flow(latest=True)
    async def read_current(self, *, keep_scroll: bool = False) -> None:
        if past := self.list.current:
            texts = await self.session.run("read", lambda: list(changed_texts(past)))
            self.page.show(_page(past, texts))
            entitle(self.page, _("What changed"))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return (
            bool(self.list.rows) if action == "revert" else super().check_action(action, parameters)
        )

    @flow()
    async def action_revert(self) -> None:
        if past := self.list.current:
            changes = self.project.changes
            self.session.report(await self.session.write(lambda: changes.undo(past.step.id)))

    def _paint(self, past: Past, width: int) -> Line:
        when = short_age(past.step.time, self.project.env.clock())
        by = (who(past.step), "link" if past.step.actor.kind == "agent" else "faint")
        ink = "faint" if past.undone else ""
        return spread(
            [(what(past, width), ink)],
            [by, (" " * max(5 - cell_len(when), 1) + when, "faint")],
            width,
        )


def _page(past: Past, texts: Iterable[tuple[str, str | None, str | None]]) -> Iterator[Para]:
    when = to_datetime(past.step.time).astimezone().strftime("%Y-%m-%d %H:%M:%S")
    yield para(f"{when} · {who(past.step)}", "muted")
    yield BLANK
    yield from diffs(texts)
