"""The settings that the app and the command line offer: each store's, then our own."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from loresift.change import SetRecord
from loresift.fields import Setting
from loresift.project import Project
from loresift.reason import Refusal
from loresift.stores.own_settings import own_settings
from loresift.stores.store import Store
from loresift_tui.labels import store_label


class Listed(NamedTuple):
    owner: str
    name: str
    setting: Setting
    store: Store
    """The store whose history holds a change of it."""

    def check_editable(self) -> str:
        if self.setting.record is None:
            origin = self.setting.origin
            raise Refusal("command.setting-is-read-only", name=self.name, origin=origin)
        return self.setting.record

    def change(self, value: Any) -> SetRecord:
        """None resets."""
        return SetRecord(self.store.key, self.check_editable(), {self.setting.field.name: value})


def list_settings(project: Project, stores: Sequence[Store]) -> list[Listed]:
    """With no store yet, those of the one that a first entry would create."""
    stores = stores or list(project.candidates.values())[:1]
    theirs = [
        Listed(store_label(project, store), setting.field.name, setting, store)
        for store in stores
        for setting in store.source.settings(store.snapshot)
    ]
    ours = [
        Listed("loresift", f"{setting.record}.{setting.field.name}", setting, store)
        for store in stores[:1]
        for setting in own_settings(project.user)
    ]
    return theirs + ours
