"""A throw-away sample project, with a store of each format, in a home of its own.

`data/shop.toml` holds the repository's files. `data/<format>.toml` holds a store: entries, which
the format's own editor lays out, files by their path from the store's, and rejected texts.
"""

import hashlib
import re
import tomllib
import zlib
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from loresift.agent.hook import Hook
from loresift.change import Actor
from loresift.entry import Draft
from loresift.env import Env
from loresift.project import open_project
from loresift.review.verdicts import OWN, Verdict, claim_hash, verdict_records
from loresift.sources import DEFAULT_FORMAT, FORMAT_NAMES
from loresift.storage.files import FileWrite
from loresift.storage.settings import UserSettings
from loresift.stores.connections import set_connection
from loresift.stores.store import Store
from loresift.units import DAY, HOUR, MINUTE, iso

_DATA = Path(__file__).parent / "data"
_SPANS = {"m": MINUTE, "h": HOUR, "d": DAY}
_AGO = re.compile(r"<(\d+[mhd]) ago>")
_HOST = "dsh"
_COMMIT = b"""tree 4b825dc642cb6eb9a060e54bf8d69288fbee4904
author shop <> 0 +0000
committer shop <> 0 +0000

Open the shop
"""


def build(folder: Path) -> tuple[Path, Env]:
    """Fill an empty folder. Returns the project's root, and the world to open it in."""
    home = folder.resolve()
    root, env = home / "shop", Env.under(home)
    now, shop = env.clock(), _read("shop")
    _write_files(root, shop["files"], now)
    _write_commit(root / ".git")
    stores = open_project(root, env=env).candidates.values()
    for format in FORMAT_NAMES:
        if main := next((store for store in stores if store.source.format == format), None):
            data = _read(format)
            _write_entries(main, data.get("entry", ()), now)
            _write_rejections(main, data.get("rejected", {}), now)
            _write_files(main.source.path, data.get("files", {}), now)
    set_connection(UserSettings(env), root, _HOST, DEFAULT_FORMAT)
    for event in shop["events"]:
        then = Env.under(home, partial(_ago, event["age"], now))
        Hook(then, _HOST).answer(msgspec.json.encode(event | {"cwd": str(root)}))
    return root, env


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((_DATA / f"{name}.toml").read_text("utf-8"))


def _ago(span: str, now: int) -> int:
    return now - int(span[:-1]) * _SPANS[span[-1]]


def _write_files(folder: Path, files: Mapping[str, str], now: int) -> None:
    for name, text in files.items():
        _write(folder / name, _AGO.sub(lambda match: iso(_ago(match[1], now)), text).encode())


def _write_commit(git: Path) -> None:
    """Without running git, which may not be installed. The sample state names this commit."""
    content = b"commit %d\0%s" % (len(_COMMIT), _COMMIT)
    name = hashlib.sha1(content).hexdigest()
    _write(git / "objects" / name[:2] / name[2:], zlib.compress(content))
    _write(git / "refs" / "heads" / "main", f"{name}\n".encode())


def _write_entries(store: Store, entries: list[dict[str, Any]], now: int) -> None:
    """Past the write path, so that the history starts empty and nothing waits for the disk."""
    editor = store.source.edit(store.snapshot, now)
    for entry in entries:
        time = _ago(entry["age"], now)
        draft = msgspec.convert(entry | {"created": time, "updated": time}, Draft)
        editor.add(store.source.adapt(draft))
    _land(editor.writes())


def _write_rejections(store: Store, ages: Mapping[str, str], now: int) -> None:
    verdicts = {
        claim_hash(Draft(body=text)): msgspec.to_builtins(Verdict("reject", _ago(age, now)))
        for text, age in ages.items()
    }
    _land(verdict_records(store)[OWN].plan(verdicts, now, Actor()).writes)


def _land(writes: Iterable[FileWrite]) -> None:
    for write in writes:
        if write.after is not None:
            _write(write.path, write.after)


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
