"""What has been typed into some fields, apart from any widget, and its draft."""

from collections.abc import Iterable, Mapping
from typing import Any

from loresift.fields import Field
from loresift.stores import drafts
from loresift.stores.store import Store
from loresift_tui.editing.field_text import as_value


class Typed:
    def __init__(self, store: Store, fields: Iterable[Field], body: str) -> None:
        """`body` names the field with the main text."""
        self.store, self.body = store, body
        self.fields = {field.name: field for field in fields}
        self.name = drafts.new_name()
        self.base: dict[str, str] = {}
        """Each field's text as it is stored."""
        self.texts: dict[str, str] = {}

    @property
    def changed(self) -> list[str]:
        return [name for name, text in self.texts.items() if text != self.base[name]]

    @property
    def has_typing(self) -> bool:
        """Whether the user would lose anything if this were discarded."""
        return bool(self.changed)

    def unsaved(self) -> drafts.Unsaved:
        now = self.store.source.env.clock()
        return drafts.Unsaved(self.name, None, None, self.base, self.texts, now)

    def keep(self) -> None:
        """Raises `OSError`."""
        drafts.keep(self.store, self.unsaved())

    def discard(self) -> None:
        drafts.discard(self.store, self.name)

    def merge(self, stored: Mapping[str, str]) -> dict[str, str]:
        """Take in someone else's changes. Returns their text for each field that both changed."""
        clashes = {}
        for name, theirs in stored.items():
            if self.texts[name] in (self.base[name], theirs):
                self.texts[name] = self.base[name] = theirs
            elif theirs != self.base[name]:
                clashes[name] = theirs
        return clashes

    def _values(self, texts: Mapping[str, str]) -> dict[str, Any]:
        return {name: as_value(self.fields[name], text) for name, text in texts.items()}
