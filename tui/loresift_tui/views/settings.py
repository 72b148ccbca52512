"""Settings: each value in force and where it came from, to change or reset."""

from collections.abc import Hashable, Iterator
from itertools import groupby
from typing import Any

from loresift.fields import Setting
from loresift_tui.editing.field_text import as_text, as_value
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key, key_for
from loresift_tui.screens.dialogs import Option, Picker, Prompt
from loresift_tui.session import flow
from loresift_tui.setting_list import Listed, list_settings
from loresift_tui.text.spans import BLANK, Line, Para, fit, para, spread
from loresift_tui.views.base import ListView, entitle
from loresift_tui.views.memory_rows import store_facts
from loresift_tui.widgets.row_list import RowList
from loresift_tui.wording import say, table

type Row = Listed | str
"""A setting, or the name of whose settings follow."""


class Settings(ListView[Row]):
    BINDINGS = [
        key("enter,e,space", "change", N_("Change"), id="setting.change", hint=N_("change")),
        key("r,delete", "reset", N_("Reset"), id="setting.reset", hint=N_("reset")),
    ]

    def __init__(self) -> None:
        super().__init__(RowList(_paint, _identify))

    def update(self) -> None:
        rows: list[Row] = []
        listed = list_settings(self.project, self.session.stores_in_sight())
        for owner, settings in groupby(listed, lambda each: each.owner):
            rows += [owner, *settings]
        empty = [para(_("These stores have no settings."), "muted")]
        self.list.show(rows, cursor=None if self.list.rows else 1, empty=empty)
        entitle(
            self.list,
            _("Settings"),
            _("theme: {theme} · language: {language}").format(
                theme=key_for("theme"), language=key_for("language")
            ),
        )
        self.read_current()

    def read_current(self, *, keep_scroll: bool = False) -> None:
        row = self.list.current
        self.page.show(_page(row) if isinstance(row, Listed) else ())
        if isinstance(row, Listed):
            self.session.look_at(row.store)

    def on_row_list_clicked(self, message: RowList.Clicked) -> None:
        if message.again:
            self.action_change()

    @flow()
    async def action_change(self) -> None:
        if not isinstance(row := self.list.current, Listed):
            return
        row.check_editable()
        field, value = row.setting.field, row.setting.value
        typed: str | None = str(not value)
        if field.type == "choice":
            options = [Option(choice, choice) for choice in field.choices]
            typed = await Picker(row.name, options, value).ask()
        elif field.type != "flag":
            typed = await Prompt(
                row.name, _allowed(row.setting), as_text(field, value), field
            ).ask()
        if typed is not None:
            await self._set(row, as_value(field, typed))

    @flow()
    async def action_reset(self) -> None:
        if isinstance(row := self.list.current, Listed):
            await self._set(row, None)

    async def _set(self, row: Listed, value: Any) -> None:
        outcome = await self.session.apply([row.change(value)])
        if outcome.step and row.setting.needs_restart and not outcome.notes:
            self.notify(_("The plugin takes this up once it is restarted."), markup=False)


def _paint(row: Row, width: int) -> Line:
    if isinstance(row, str):
        return fit([(row, "heading")], width)
    value = as_text(row.setting.field, row.setting.value)[: width // 2] or "-"
    is_default = row.setting.origin.code == "origin.default"
    shown = (value, "muted") if is_default else ("* " + value, "accent")
    return spread([(" " + row.name, "")], [shown], width)


def _identify(row: Row) -> Hashable:
    return row if isinstance(row, str) else (row.owner, row.name)


def _allowed(setting: Setting) -> str:
    field = setting.field
    facts = [_("Default: {value}").format(value=as_text(field, field.default) or "-")]
    if field.type in ("integer", "number"):
        facts += [_("at least {limit:g}").format(limit=field.low)] if field.low is not None else []
        facts += [_("at most {limit:g}").format(limit=field.high)] if field.high is not None else []
    return " · ".join(facts)


def _page(row: Listed) -> Iterator[Para]:
    setting = row.setting
    yield Para([(row.name, "strong"), (" = " + (as_text(setting.field, setting.value) or "-"), "")])
    if purpose := table("SETTINGS").get(row.name):
        yield para(_(purpose))
    yield BLANK
    yield para(_("From: {origin}").format(origin=say(setting.origin)), "muted")
    yield para(_allowed(setting), "muted")
    if setting.record is None:
        yield para(_("loresift can't change this one."), "warn")
    elif setting.needs_restart:
        yield para(_("The plugin takes this up once it is restarted."), "warn")
    if row.name == setting.field.name:  # so it is the store's
        yield from (BLANK, *store_facts(row.store))
