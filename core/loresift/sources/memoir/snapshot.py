"""One project's share of the store, as loaded."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

from msgspec.structs import replace

from loresift.entry import SUPERSEDED, Entry
from loresift.sources.base import Snapshot
from loresift.sources.memoir.document import Bucket
from loresift.sources.memoir.items import Item, derived_id
from loresift.sources.memoir.markdown import Bullet
from loresift.sources.memoir.settings import MemoirSettings

IMPORT = "import"
"""The verb that copies an entry from PROJECT_MEMORY.md into the store."""

_PLAIN_EXTRAS = {importance: {"importance": importance} for importance in range(1, 6)}


class MemoirSnapshot(Snapshot, frozen=True, kw_only=True):
    """`entries` are the bucket's, then the strays."""

    bucket: Bucket | None
    strays: Mapping[str, Bullet]
    """The entries that only PROJECT_MEMORY.md has, by id."""
    settings: MemoirSettings

    @property
    def items(self) -> Mapping[str, Item]:
        return self.bucket.items if self.bucket else {}


def successors(items: Mapping[str, Item]) -> dict[str, str]:
    """For each id, the latest entry that claims to replace it."""
    return {
        old: id
        for id, item in items.items()
        if "supersedes" in item
        for old in item["supersedes"]
        if old != id
    }


def to_entry(id: str, item: Item, store: str, path: str, later: Mapping[str, str]) -> Entry:
    time, status, source = int(item["time"]), item["status"], item.get("source")
    extra: dict[str, Any] = _PLAIN_EXTRAS[item["importance"]]
    if "supersedes" in item:
        extra = {**extra, "supersedes": ", ".join(item["supersedes"])}
    if source and "turnId" in source:
        extra = {**extra, "turn": source["turnId"]}
    # By position, which takes half as long, as every start runs this for every entry.
    return Entry(
        item.get("title", ""),
        item["content"],
        item.get("tags", ()),
        (),
        item["section"],
        status,
        item["pinned"],
        later.get(id) if status == SUPERSEDED else None,
        source.get("sessionId") if source else None,
        extra,
        store,
        id,
        path,
        "auto" if source else "tool",
        time,
        time,
    )


def stray_entry(id: str, bullet: Bullet, store: str, path: str) -> Entry:
    return replace(to_entry(id, bullet.item(id), store, path, {}), origin="unknown", extra={})


def name_strays(key: str, bullets: Iterable[Bullet], taken: Container[str]) -> dict[str, Bullet]:
    """A stray keeps its id when it is imported."""
    return {
        derived_id("\0".join((key, bullet.stamp, bullet.section, bullet.text)), taken): bullet
        for bullet in bullets
    }
