"""The prompt texts that the plugin froze for its sessions."""

import os
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from loresift.change import REDACTED
from loresift.reason import Reason, Refusal, why
from loresift.report import Moment, Report, Row
from loresift.selection import Ask
from loresift.sources.javascript import finite, integer, parse, squeeze, stringify
from loresift.sources.memoir import hot
from loresift.sources.memoir.block import Block
from loresift.sources.memoir.document import project_key
from loresift.sources.memoir.languages import LANGUAGES
from loresift.sources.memoir.snapshot import MemoirSnapshot
from loresift.storage import files
from loresift.storage.scrub import scrub, scrub_bytes
from loresift.units import utf8_size, well_formed

_MAX_FILE_BYTES = 2 << 20
_MAX_TEXT_BYTES = 256 << 10
_SHORTEST_REMNANT = 6


def paths(store: Path) -> list[Path]:
    """Every file among the snapshots, with any that a failed write left behind."""
    found = Path(f"{store}.snapshots").glob("*/*/*.json*")
    return sorted(path for path in found if path.suffix != ".lock")


def report(store: Path, key: str, snapshot: MemoirSnapshot, ask: Ask) -> Report:
    records = [
        (path, record)
        for path in paths(store)
        if path.suffix == ".json"
        and (record := _read(path))
        and project_key(record["snapshot"]["sessionKey"].partition("|")[2]) == key
    ]
    records.sort(key=lambda pair: -_created(pair[1]))
    today = hot.select(snapshot, Ask(ask.now, budget=ask.budget)).text if records else ""
    languages = {path.parent.name for path, _ in records} & LANGUAGES.keys()
    ids = {line: id for language in languages for line, id in _lines(snapshot, language)}
    columns = (
        why("memoir.column-session"),
        why("memoir.column-language"),
        why("memoir.column-hash"),
        why("memoir.column-age"),
        why("memoir.column-state"),
    )
    rows = tuple(_row(path, record, today, ids) for path, record in records)
    note = why("memoir.sessions-frozen") if rows else why("memoir.sessions-none")
    return Report(why("memoir.sessions"), columns, rows, (note,))


def redacted(data: bytes, secrets: Iterable[str]) -> bytes:
    """The record without the secrets, and with a hash that the plugin still accepts."""
    secrets = {form for secret in secrets for form in (secret, squeeze(secret))}
    record = _parse(data)
    if record is None:
        return scrub_bytes(data, secrets)
    frozen = record["snapshot"]
    text = _without_remnants(scrub(frozen["text"], secrets), secrets)
    if text == frozen["text"]:
        return data
    was_valid = frozen.get("hash") == _hash(frozen["text"])
    frozen |= {"text": text, "hash": _hash(text)} if was_valid else {"text": text}
    return stringify(record).encode() + b"\n"


def _without_remnants(text: str, secrets: Iterable[str]) -> str:
    """An entry that was cut to fit may end in the start of a secret."""
    *cut, last = text.split("…")
    for secret in secrets:
        for index, part in enumerate(cut):
            start = part.rfind(secret[:_SHORTEST_REMNANT])
            if start >= 0 and secret.startswith(part[start:]):
                cut[index] = part[:start] + REDACTED
    return "…".join((*cut, last))


def _row(path: Path, record: Mapping[str, Any], today: str, ids: Mapping[str, str]) -> Row:
    frozen, language = record["snapshot"], path.parent.name
    text = _block_of(frozen["text"], language)
    cells = (
        frozen["sessionKey"].partition("|")[0],
        language,
        str(frozen.get("hash", "")),
        Moment(_created(record)),
        _state(text, today) if _is_valid(path, record) else why("memoir.session-ignored"),
    )
    return Row(cells, tuple(ids[line] for line in _bullets(text) if line in ids), text, today)


def _state(text: str, today: str) -> Reason:
    if text == today:
        return why("memoir.session-current")
    then, now = {*_bullets(text)}, {*_bullets(today)}
    if then == now:
        return why("memoir.session-reordered")
    return why("memoir.session-differs", added=len(now - then), removed=len(then - now))


def _bullets(text: str) -> list[str]:
    return [line for line in text.split("\n") if line.startswith("- ")]


def _lines(snapshot: MemoirSnapshot, language: str) -> Sequence[tuple[str, str]]:
    line = Block(LANGUAGES[language], 0).line
    return [(line(entry.title, entry.body), entry.id) for entry in snapshot.entries.values()]


def _block_of(text: str, language: str) -> str:
    """Without the plugin's fixed words, which come first."""
    if language not in LANGUAGES:
        return text
    _, tag, rest = f"\n{text}".partition(f"\n{LANGUAGES[language].tag}\n")
    return (tag + rest)[1:]


def _read(path: Path) -> dict[str, Any] | None:
    try:
        data = None if os.path.islink(path) else files.read_bytes(path, _MAX_FILE_BYTES)
    except Refusal:
        return None
    return _parse(data) if data else None


def _parse(data: bytes) -> dict[str, Any] | None:
    try:
        record = parse(data)
    except ValueError:
        return None
    match record:
        case {"snapshot": {"sessionKey": str(), "text": str()}}:
            return dict(record)
    return None


def _is_valid(path: Path, record: Mapping[str, Any]) -> bool:
    frozen = record["snapshot"]
    return (
        integer(record.get("version")) == 1
        and record.get("scope") == "/".join(path.parts[-3:-1])
        and path.stem == _digest(frozen["sessionKey"])
        and frozen.get("hash") == _hash(frozen["text"])
        and utf8_size(frozen["text"]) <= _MAX_TEXT_BYTES
    )


def _created(record: Mapping[str, Any]) -> int:
    return int(finite(record["snapshot"].get("createdAt")) or 0)


def _hash(text: str) -> str:
    return _digest(text)[:16]


def _digest(text: str) -> str:
    return sha256(well_formed(text).encode()).hexdigest()
