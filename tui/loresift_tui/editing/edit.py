"""One edit in progress, apart from any widget: what was typed, and what it would change."""

from msgspec.structs import replace

from loresift.change import Add, Change, Update
from loresift.entry import Draft, Entry
from loresift.stores import drafts
from loresift.stores.store import Store
from loresift_tui.editing.field_text import as_text
from loresift_tui.editing.typed import Typed

_INHERITED = ("title", "body", "tags", "refs", "kind", "pinned")


class Edit(Typed):
    def __init__(
        self, store: Store, entry: Entry | None = None, replaces: Entry | None = None
    ) -> None:
        """Of `entry`, else of a new entry, which starts as a copy of the one that it `replaces`.

        With both it is a merge: `entry` takes in the other's text.
        """
        fields = (f for f in store.fields(entry) if f.name == "body" or not (entry and replaces))
        super().__init__(store, fields, "body")
        self.entry, self.replaces = entry, replaces
        self.base = self._texts_of(entry)
        if replaces and not entry:
            inherited = self._texts_of(replaces)
            self.base |= {name: inherited[name] for name in _INHERITED if name in inherited}
        self.texts = dict(self.base)
        if entry and replaces:
            bodies = dict.fromkeys(each.body.strip() for each in (entry, replaces))
            self.texts = {n: as_text(f, "\n\n".join(bodies)) for n, f in self.fields.items()}
        self._offered = dict(self.texts)

    @classmethod
    def resume(cls, store: Store, draft: drafts.Unsaved) -> Edit:
        """If the entry is gone, the text becomes a new one."""
        edit = cls(store, *(store.entries.get(id or "") for id in (draft.entry, draft.replaces)))
        edit.name = draft.name
        edit.texts |= {name: text for name, text in draft.texts.items() if name in edit.fields}
        if edit.entry:
            edit.base |= {name: text for name, text in draft.base.items() if name in edit.fields}
        return edit

    @property
    def has_typing(self) -> bool:
        return super().has_typing and self.texts != self._offered

    def unsaved(self) -> drafts.Unsaved:
        entry, replaces = (entry.id if entry else None for entry in (self.entry, self.replaces))
        return replace(super().unsaved(), entry=entry, replaces=replaces)

    def catch_up(self, current: Entry) -> dict[str, str]:
        """Go on from the entry as it is now. Returns what `merge` does."""
        self.entry = current
        return self.merge(self._texts_of(current))

    def saved_as(self, entry: Entry) -> None:
        """Go on from an earlier state of the text, which has just been saved."""
        self.entry, self.replaces, self.base = entry, None, self._texts_of(entry)
        self._offered = dict(self.base)

    def draft(self) -> Draft:
        """All that was typed, as a new entry. Raises `Refusal`."""
        values = self._values({name: text for name, text in self.texts.items() if text})
        common = {name: values.pop(name) for name in Draft.__struct_fields__ if name in values}
        return Draft(**common, extra=values)

    def change(self, *, force: bool = False) -> Change:
        """Raises `Refusal`."""
        if self.entry:
            return self.onto(self.entry)
        return Add(self.store.key, self.draft(), self.replaces.id if self.replaces else None, force)

    def onto(self, entry: Entry) -> Update:
        """The fields that were typed in, as a change to `entry`."""
        values = self._values({name: self.texts[name] for name in self.changed})
        return Update(entry.store, entry.id, values, entry)

    def _texts_of(self, entry: Entry | None) -> dict[str, str]:
        return {
            name: as_text(field, entry.value(name) if entry else field.default)
            for name, field in self.fields.items()
        }
