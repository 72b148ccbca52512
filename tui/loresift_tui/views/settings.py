"""Settings: each value in force and where it came from, to change or reset."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from loresift.change import SetRecord
from loresift.fields import Setting
from loresift.reason import Refusal
from loresift.stores.store import Store
from loresift_tui.editing.field_text import as_text, as_value
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key, key_for
from loresift_tui.labels import store_label
from loresift_tui.screens.dialogs import Option, Picker, Prompt
from loresift_tui.session import flow
from loresift_tui.text.spans import BLANK, Line, Para, para, spread
from loresift_tui.views.base import ListView, entitle
from loresift_tui.views.memory_rows import store_facts
from loresift_tui.widgets.row_list import RowList
from loresift_tui.wording import say, table


class Row(NamedTuple):
    store: Store
    setting: Setting | None = None
    """None for the store's heading."""


class Settings(ListView[Row]):
    BINDINGS = [
        key("enter,e,space", "change", N_("Change"), id="setting.change", hint=N_("change")),
        key("r,delete", "reset", N_("Reset"), id="setting.reset", hint=N_("reset")),
    ]

    def __init__(self) -> None:
        super().__init__(RowList(self._paint, _identify))

    def update(self) -> None:
        rows = []
        for store in self.session.stores_in_sight() or list(self.project.candidates.values())[:1]:
            if settings := store.source.settings(store.snapshot):
                rows += [Row(store), *(Row(store, setting) for setting in settings)]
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
        if row := self.list.current:
            self.page.show(_page(row))
            self.session.look_at(row.store)

    def on_row_list_clicked(self, message: RowList.Clicked) -> None:
        if message.again:
            self.action_change()

    @flow()
    async def action_change(self) -> None:
        if (setting := self._editable()) is None:
            return
        field, text = setting.field, as_text(setting.field, setting.value)
        typed: str | None = str(not setting.value)
        if field.type == "choice":
            options = [Option(choice, choice) for choice in field.choices]
            typed = await Picker(field.name, options, setting.value).ask()
        elif field.type != "flag":
            typed = await Prompt(field.name, _allowed(setting), text, field).ask()
        if typed is not None:
            await self._set(setting, as_value(field, typed))

    @flow()
    async def action_reset(self) -> None:
        if setting := self._editable():
            await self._set(setting, None)

    def _editable(self) -> Setting | None:
        setting = self.list.current.setting if self.list.current else None
        if setting and setting.record is None:
            name, origin = setting.field.name, setting.origin
            raise Refusal("command.setting-is-read-only", name=name, origin=origin)
        return setting

    async def _set(self, setting: Setting, value: Any) -> None:
        assert self.list.current
        assert setting.record
        change = SetRecord(self.list.current.store.key, setting.record, {setting.field.name: value})
        outcome = await self.session.apply([change])
        if outcome.step and setting.needs_restart and not outcome.notes:
            self.notify(_("The plugin takes this up once it is restarted."), markup=False)

    def _paint(self, row: Row, width: int) -> Line:
        if (setting := row.setting) is None:
            return [(store_label(self.project, row.store), "heading")]
        is_default = setting.origin.code == "origin.default"
        value = as_text(setting.field, setting.value)[: width // 2] or "-"
        shown = [(value, "muted")] if is_default else [("* " + value, "accent")]
        return spread([(" " + setting.field.name, "")], shown, width)


def _identify(row: Row) -> Hashable:
    return row.store.key, row.setting.field.name if row.setting else ""


def _allowed(setting: Setting) -> str:
    field = setting.field
    facts = [_("Default: {value}").format(value=as_text(field, field.default) or "-")]
    if field.type in ("integer", "number"):
        facts += [_("at least {limit:g}").format(limit=field.low)] if field.low is not None else []
        facts += [_("at most {limit:g}").format(limit=field.high)] if field.high is not None else []
    return " · ".join(facts)


def _page(row: Row) -> Iterator[Para]:
    if setting := row.setting:
        field = setting.field
        yield Para([(field.name, "strong"), (" = " + as_text(field, setting.value), "")])
        if purpose := table("SETTINGS").get(field.name):
            yield para(_(purpose))
        yield BLANK
        yield para(_("From: {origin}").format(origin=say(setting.origin)), "muted")
        yield para(_allowed(setting), "muted")
        if setting.record is None:
            yield para(_("It can only be changed there."), "warn")
        elif setting.needs_restart:
            yield para(_("The plugin takes this up once it is restarted."), "warn")
        yield BLANK
    yield from store_facts(row.store)
