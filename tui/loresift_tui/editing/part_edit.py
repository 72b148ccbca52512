"""An edit of one item of the project state, or of a handoff's note."""

from msgspec.structs import replace

from loresift.change import SetRecord
from loresift.sources.workspace import Item, Section, State, Workspace
from loresift.stores import drafts
from loresift.stores.store import Store
from loresift_tui.editing.external import recover
from loresift_tui.editing.field_text import as_text
from loresift_tui.editing.typed import Typed


class PartEdit(Typed):
    def __init__(
        self, store: Store, section: Section, state: State | None, item: Item | None = None
    ) -> None:
        """Of `item`, else of a new one. `state` is what the user saw; a draft knows none."""
        super().__init__(store, section.fields, section.fields[0].name)
        self.workspace, self.section, self.state = _workspace_of(store), section, state
        self.base = self._texts_of(item or {})
        self.texts = dict(self.base)

    @classmethod
    def resume(cls, store: Store, draft: drafts.Unsaved) -> PartEdit:
        workspace = _workspace_of(store)
        sections = (section for section in workspace.sections if section.name == draft.section)
        edit = cls(store, next(sections, workspace.note), None)
        edit.name = draft.name
        for name in edit.fields:
            edit.base[name], edit.texts[name] = draft.base.get(name, ""), draft.texts.get(name, "")
        recover(edit, draft.time)
        return edit

    def or_its_draft(self) -> PartEdit:
        """The edit that was left unsaved in the same place, if there is one."""
        for store, draft in drafts.unsaved([self.store]):
            same_item = not self.section.many or draft.base.get(self.body) == self.base[self.body]
            if draft.section == self.section.name and same_item:
                return self.resume(store, draft)
        return self

    @property
    def is_handoff(self) -> bool:
        return self.section is self.workspace.note

    @property
    def is_new(self) -> bool:
        return not any(self.base.values())

    def unsaved(self) -> drafts.Unsaved:
        return replace(super().unsaved(), section=self.section.name)

    def catch_up(self, state: State) -> dict[str, str]:
        """Go on from the state as it is now. Returns what `merge` does."""
        self.state, at = state, self._position(state)
        if at is None:  # so what was typed becomes a new item
            self.base = self._texts_of({})
            return {}
        return self.merge(self._texts_of(state.items[self.section.name][at]))

    def change(self, state: State) -> SetRecord:
        """It is refused when saved, unless the state is still at that revision."""
        typed = self._values(self.texts)
        if self.is_handoff:
            summary, verified_by = typed.values()
            return self.workspace.hand_off(summary, verified_by or None, None, state.revision)
        items, at = list(state.items[self.section.name]), self._position(state)
        if at is None:
            items.append(typed)
        else:
            items[at] = typed
        return self.workspace.replace(self.section.name, items, state.revision)

    def _position(self, state: State) -> int | None:
        """Items have no ids: one is known by all its fields, else by its main text."""
        stored = [self._texts_of(item) for item in state.items.get(self.section.name, ())]
        if not self.section.many:
            return 0 if stored else None
        if self.base in stored:
            return stored.index(self.base)
        main = self.base[self.body].strip()
        return next((at for at, texts in enumerate(stored) if texts[self.body] == main), None)

    def _texts_of(self, item: Item) -> dict[str, str]:
        return {name: as_text(field, item.get(name)) for name, field in self.fields.items()}


def _workspace_of(store: Store) -> Workspace:
    workspace = store.source.workspace()
    assert workspace
    return workspace
