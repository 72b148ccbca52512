"""State: where the project stands, each part to edit in place, and the handoff."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from loresift.reason import Refusal
from loresift.sources.workspace import Item, Section, Workspace
from loresift_tui.editing.part_edit import PartEdit
from loresift_tui.editing.part_form import PartForm
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key
from loresift_tui.labels import store_label
from loresift_tui.screens.dialogs import Option, Picker
from loresift_tui.session import flow
from loresift_tui.text.spans import BLANK, Line, Para, para
from loresift_tui.views.base import ListView, entitle
from loresift_tui.views.state_rows import Place, Row, Sheet, identify, not_started
from loresift_tui.widgets.row_list import RowList
from loresift_tui.wording import name_of, say
lazy from loresift_tui.clipboard import copy


class State(ListView[Row]):
    BINDINGS = [
        key("e", "edit", N_("Edit"), id="state.edit", hint=N_("edit")),
        key("n", "new", N_("Add to the state"), id="state.new", hint=N_("new")),
        key("d,delete", "remove", N_("Remove"), id="state.remove", hint=N_("remove")),
        key("w", "hand_off", N_("Write a handoff"), id="state.handoff", hint=N_("hand off")),
        key("E", "edit(True)", N_("Edit in your own editor"), id="state.editor"),
        key("left_square_bracket", "move(-1)", N_("Move it up the list"), id="state.up"),
        key("right_square_bracket", "move(1)", N_("Move it down the list"), id="state.down"),
        key("y", "copy", N_("Copy the text"), id="state.copy"),
    ]

    def __init__(self) -> None:
        super().__init__(RowList(self._paint, identify))
        self._sheet: Sheet | None = None
        """None if there is no state that can be written."""
        self._steady = asyncio.Lock()
        """Held from a write until the rows show it, so that the next key acts on those."""

    @property
    def _workspace(self) -> Workspace:
        return self.project.workspace(self.session.store)

    @property
    def _place(self) -> Place | None:
        row = self.list.current
        return row if isinstance(row, Place) else None

    @property
    def _item(self) -> Item | None:
        return self._sheet.item(self._place) if self._sheet and self._place else None

    @flow(latest=True)
    async def update(self) -> None:
        async with self._steady:
            await self._load()
        if self._sheet and self._sheet.state.exists:
            freshness = await self.session.run("git", self._workspace.freshness)
            self._sheet = self._sheet and replace(self._sheet, freshness=freshness)
            self.list.redraw()
            self.read_current(keep_scroll=True)

    def read_current(self, *, keep_scroll: bool = False) -> None:
        sheet, row = self._sheet, self.list.current
        self.page.show(sheet.page(row) if sheet and row else (), keep_scroll=keep_scroll)
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        match action:
            case "new" | "hand_off":
                return self._sheet is not None or self._steady.locked()
            case "edit":
                return self._place is not None
            case "remove" | "copy":
                return self._item is not None
            case "move":
                return bool(self._item and self._place and self._place.section.many)
        return super().check_action(action, parameters)

    async def on_row_list_clicked(self, message: RowList.Clicked) -> None:
        if message.again:
            await self.action_edit()

    async def action_edit(self, external: bool = False) -> None:
        if (sheet := await self._settled()) and (place := self._place):
            self._type(sheet, place.section, sheet.item(place), external)

    async def action_new(self) -> None:
        if (sheet := await self._settled()) is None:
            return
        if sheet.state.exists and not self._place:
            self._choose_part(sheet)
        else:
            self._add(sheet, self._place.section if self._place else sheet.sections[0])

    async def action_hand_off(self) -> None:
        if sheet := await self._settled():
            self._type(sheet, self._workspace.note, None)

    @flow()
    async def action_remove(self) -> None:
        def remove(items: list[Item], at: int) -> int | None:
            del items[at]
            return min(at, len(items) - 1) if items else None

        await self._rearrange(remove)

    @flow()
    async def action_move(self, step: int) -> None:
        def move(items: list[Item], at: int) -> int:
            to = min(max(at + step, 0), len(items) - 1)
            items.insert(to, items.pop(at))
            return to

        await self._rearrange(move)

    @flow()
    async def action_copy(self) -> None:
        if self._item and self._place:
            await copy(self, self._item.get(self._place.section.fields[0].name, ""))

    async def _settled(self) -> Sheet | None:
        """Awaited outside a flow, so that later keys wait for the form that they are for."""
        async with self._steady:
            return self._sheet

    @flow()
    async def _choose_part(self, sheet: Sheet) -> None:
        options = [Option(name_of(section.name), section) for section in sheet.sections]
        if section := await Picker(_("Which part?"), options).ask():
            self._add(sheet, section)

    def _add(self, sheet: Sheet, section: Section) -> None:
        self._type(sheet, section, sheet.item(Place(section)))

    @flow()
    async def _type(
        self, sheet: Sheet, section: Section, item: Item | None, external: bool = False
    ) -> None:
        store = self.project.store(self._workspace.source.key)
        edit = PartEdit(store, section, sheet.state, item).or_its_draft()
        if await PartForm(edit, external=external).ask() and not edit.is_handoff:
            async with self._steady:
                await self._load()
                if item is None and self._sheet:
                    self._go_to(Place(section, len(self._sheet.items(section)) - 1))

    async def _rearrange(self, alter: Callable[[list[Item], int], int | None]) -> None:
        """`alter` changes the current item's list, and says where the cursor goes."""
        async with self._steady:
            sheet, place, workspaces = self._sheet, self._place, self.project.workspaces
            if not (sheet and place and self._item is not None):
                return
            items = list(sheet.items(place.section))
            to = alter(items, place.position or 0)
            change = self._workspace.replace(place.section.name, items, sheet.state.revision)
            outcome = self.session.report(await self.session.write(lambda: workspaces.save(change)))
            await self._load()
            if outcome.step:
                self._go_to(Place(place.section, to))

    def _go_to(self, place: Place) -> None:
        if (at := self.list.find(identify(place))) is not None:
            self.list.move_to(at)

    async def _load(self) -> None:
        empty: list[Para] = not_started()
        try:
            workspace = self._workspace
            state = await self.session.run("read", workspace.state)
        except Refusal as refusal:
            self._sheet, rows, name = None, [], ""
            empty = [Para([(say(refusal.reason), "")], [("✗ ", "bad")])]
            if self.project.workspaces.started():
                empty += [BLANK, para(_("State that can't be read is left untouched."), "muted")]
        else:
            freshness = self._sheet.freshness if self._sheet else None
            self._sheet = Sheet(state, workspace.sections, self.project.env.clock(), freshness)
            rows = list(self._sheet.rows()) if state.exists else []
            store = self.project.store(workspace.source.key)
            name = store_label(self.project, store) if rows else ""
            if rows and self.display:
                self.session.look_at(store)
        self.list.show(rows, empty=empty)
        entitle(self.list, _("Where the project stands"), name)
        self.read_current(keep_scroll=True)

    def _paint(self, row: Row, width: int) -> Line:
        return self._sheet.paint(row, width) if self._sheet else ()
