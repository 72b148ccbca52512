"""The store's JSON: one bucket of entries for each project."""

import codecs
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from loresift.reason import Refusal
from loresift.sources import javascript
from loresift.sources.memoir.items import Item, derived_id, normalize, number
from loresift.storage import files

VERSION = 4

_DRIVE = re.compile("[A-Za-z]:")


class Bucket(Struct, frozen=True):
    path: str
    title: str
    updated: float
    items: dict[str, Item]
    """In store order, by id. A repeat of an id is listed under a derived one."""


type Buckets = Mapping[str, Bucket]


def project_key(path: str) -> str:
    key = path.rstrip("/\\")
    return key.lower().replace("\\", "/") if _DRIVE.match(key) else key


def derived_title(key: str) -> str:
    return key.rstrip("/").rpartition("/")[2] or key


def load_json(data: bytes, path: str) -> Any:
    """Strict JSON, as the plugin takes it."""
    if data.startswith(codecs.BOM_UTF8):
        raise Refusal("memoir.bom", path=path)
    try:
        return javascript.parse(data)
    except ValueError as error:
        text, line = files.decode(data, path), getattr(error, "lineno", 1)
        if not text.strip():
            raise Refusal("file.empty", path=path) from None
        check_merged(text, path)
        cause = getattr(error, "msg", str(error))
        raise Refusal("memoir.not-json", path=path, line=line, cause=cause) from None


def check_merged(text: str, path: str) -> None:
    if marker := re.search("^<{7} ", text, re.MULTILINE):
        line = text.count("\n", 0, marker.start()) + 1
        raise Refusal("file.merge-conflict", path=path, line=line)


def load_projects(data: bytes, path: str) -> dict[str, Any]:
    """The projects as the file spells them. Refuses a corrupt store, and a newer one."""
    document = load_json(data, path)
    if not isinstance(document, dict):
        raise Refusal("memoir.not-a-store", path=path)
    version = document.get("version", VERSION)
    if javascript.integer(version) not in range(1, VERSION + 1):
        spelled = javascript.stringify(version)[:40]
        raise Refusal("memoir.version", path=path, version=spelled, newest=VERSION)
    projects = document.get("projects")
    if not isinstance(projects, dict):
        raise Refusal("memoir.not-a-store", path=path)
    return projects


def parse(data: bytes, path: str, now: int) -> dict[str, Bucket]:
    buckets: dict[str, Bucket] = {}
    for spelling, raw in load_projects(data, path).items():
        if isinstance(raw, dict | list):
            key, bucket = project_key(spelling), _bucket(spelling, _object(raw), now)
            buckets[key] = _merged(key, buckets[key], bucket) if key in buckets else bucket
    return buckets


def serialize(buckets: Buckets) -> bytes:
    projects = {
        key: {
            "path": bucket.path,
            "title": bucket.title,
            "updatedAt": bucket.updated,
            "entries": list(bucket.items.values()),
        }
        for key, bucket in buckets.items()
    }
    document = {"version": VERSION, "projects": projects}
    try:
        return msgspec.json.format(msgspec.json.encode(document), indent=2) + b"\n"
    except UnicodeEncodeError:  # a lone surrogate, which the quick encoder can't escape
        return javascript.stringify(document, indent=True).encode() + b"\n"


def _bucket(spelling: str, raw: Mapping[str, Any], now: int) -> Bucket:
    key, listed = project_key(spelling), raw.get("entries")
    items = [
        normalize(_object(entry), now)
        for entry in (listed if isinstance(listed, list) else ())
        if isinstance(entry, dict | list)
    ]
    return Bucket(
        _text(raw.get("path")) or spelling,
        _text(raw.get("title")) or derived_title(key),
        number(raw.get("updatedAt"), items[-1]["time"] if items else now),
        _by_id(spelling, items),
    )


def _by_id(project: str, items: Iterable[Item]) -> dict[str, Item]:
    found: dict[str, Item] = {}
    repeats: Counter[str] = Counter()
    for item in items:
        id = item["id"]
        if not id or id in found:
            seed = "\0".join((project, id, item.get("title", ""), item["content"]))
            repeats[seed] += 1
            id = derived_id(f"{seed}\0{repeats[seed]}", found)
            item = {**item, "id": item["id"] or id}
        found[id] = item
    return found


def _merged(key: str, first: Bucket, later: Bucket) -> Bucket:
    gained = [item for item in later.items.values() if item["id"] not in first.items]
    items = _by_id(key, [*first.items.values(), *gained])
    return replace(first, updated=max(first.updated, later.updated), items=items)


def _object(value: dict[str, Any] | list[Any]) -> Mapping[str, Any]:
    """To JavaScript an array is an object, with none of the keys that matter here."""
    return value if isinstance(value, dict) else {}


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""
