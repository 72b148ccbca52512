"""What the user decided about a text, kept as its hash.

Every verdict goes into the state folder. For a store inside a repository, keeps and rejections
also go into `.loresift/verdicts.jsonl`, which teammates share; one that is only there was made
on another machine.
"""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from loresift.change import Actor, SetRecord
from loresift.entry import Draft, Entry
from loresift.reason import Refusal
from loresift.review.finding import text_of
from loresift.review.masking import mask
from loresift.sources.records import Record, RecordPlan
from loresift.storage import files
from loresift.storage.cache import slug
from loresift.storage.files import FileWrite
from loresift.stores.duplicates import essence
from loresift.stores.store import Store

OWN, SHARED = "verdicts", "shared-verdicts"

type Word = Literal["keep", "reject", "accept"]
"""`accept` is any other way of agreeing with a finding. It only teaches the ranking."""

_MERGE_BY_UNION = b"verdicts.jsonl merge=union\n"


class Verdict(Struct, frozen=True):
    verdict: Word
    at: int
    reason: str = ""
    """What the entry was flagged for."""


class _Line(Verdict, frozen=True, kw_only=True):
    store: str
    hash: str


_decode_line = msgspec.json.Decoder(_Line).decode


def text_hash(memory: Entry | Draft) -> str:
    """Changes with any word of the text, but not with its layout."""
    return slug(" ".join(text_of(memory).split()))


def claim_hash(memory: Entry | Draft) -> str:
    """The same when the text is extracted again under another title, or punctuated otherwise."""
    return slug("\0" + essence(memory.body or memory.title))


class VerdictFile(Record):
    """One store's lines of a file, by hash. Other lines, understood or not, stay as they are."""

    def __init__(self, store: Store, path: Path, name: str = "", root: Path | None = None) -> None:
        """`root` is the repository of a shared file."""
        self.path = path
        self._store, self._name, self._root = store, name, root
        self._data: bytes | None = None
        self._lines: list[tuple[bytes, _Line | None]] = []

    def load(self) -> dict[str, Verdict]:
        if self._root:
            self._store.source.user.check_inside(self.path, self._root)
        self._data = files.read_bytes(self.path, files.MAX_STORE_BYTES)
        raw_lines = (self._data or b"").splitlines(keepends=True)
        self._lines = [(raw, self._parse(raw)) for raw in raw_lines]
        ours = sorted((line for _, line in self._lines if line), key=lambda line: line.at)
        return {line.hash: Verdict(line.verdict, line.at, line.reason) for line in ours}

    def read(self) -> Mapping[str, Any]:
        return {hash: msgspec.to_builtins(verdict) for hash, verdict in self.load().items()}

    def plan(self, values: Mapping[str, Any], now: int, actor: Actor) -> RecordPlan:
        kept = b"".join(raw for raw, line in self._lines if not (line and line.hash in values))
        added = b"".join(
            msgspec.json.encode({"store": self._name, "hash": hash, **value}) + b"\n"
            for hash, value in values.items()
            if value
        )
        after = (kept + b"\n" if kept and not kept.endswith(b"\n") else kept) + added or None
        write = FileWrite(self.path, self._data, after, None if self._root else files.PRIVATE)
        return RecordPlan(values, [write, *self._attributes(after)])

    def _attributes(self, after: bytes | None) -> list[FileWrite]:
        """The file that tells git to merge by union comes and goes with the verdicts."""
        path = self.path.with_name(".gitattributes")
        if not self._root or path.is_symlink():
            return []
        before = files.read_bytes(path)
        if before not in (None, _MERGE_BY_UNION):
            return []
        return [FileWrite(path, before, _MERGE_BY_UNION if after else None, derived=True)]

    def _parse(self, raw: bytes) -> _Line | None:
        try:
            line = _decode_line(raw.removeprefix(b"\xef\xbb\xbf"))
        except ValueError, RecursionError:
            return None
        return line if line.store == self._name else None


def verdict_records(store: Store) -> Mapping[str, VerdictFile]:
    records = {OWN: VerdictFile(store, store.state_dir / "verdicts.jsonl")}
    root, path = store.source.root, store.source.path
    if root and path.is_relative_to(root) and not store.source.env.home.is_relative_to(root):
        name = path.relative_to(root).as_posix()
        records[SHARED] = VerdictFile(store, root / ".loresift/verdicts.jsonl", name, root)
    return records


class Verdicts:
    """One store's verdicts as they were when read."""

    def __init__(self, store: Store) -> None:
        self._store = store
        found: dict[str, dict[str, Verdict]] = {}
        for name, record in verdict_records(store).items():
            # A shared file that can't be used is left alone. Our own is refused when written.
            with contextlib.suppress(Refusal):
                found[name] = record.load()
        self.own = found.get(OWN, {})
        self._shared = found.get(SHARED)
        self._latest = dict(self.own)
        for hash, verdict in (self._shared or {}).items():
            if hash not in self.own or verdict.at > self.own[hash].at:
                self._latest[hash] = verdict
        self.any_rejected = any(verdict.verdict == "reject" for verdict in self._latest.values())

    def keeps(self, memory: Entry | Draft, *, own: bool = False) -> bool:
        """With `own`, only what was decided on this machine counts."""
        verdicts = self.own if own else self._latest
        verdict = verdicts and verdicts.get(text_hash(memory))
        return bool(verdict and verdict.verdict == "keep")

    def rejection(self, claim: str) -> Verdict | None:
        verdict = self._latest.get(claim)
        return verdict if verdict and verdict.verdict == "reject" else None

    def record(self, word: Word, judged: Iterable[tuple[Entry, str]]) -> Sequence[SetRecord]:
        """The changes that pass one verdict on entries, each with the reason it was flagged for."""
        now = self._store.source.env.clock()
        own: dict[str, Any] = {}
        shared: dict[str, Any] = {}
        for entry, reason in judged:
            values: dict[str, Any] = {}
            if word == "reject" and self.keeps(entry):
                values[text_hash(entry)] = None
            hash = claim_hash(entry) if word == "reject" else text_hash(entry)
            # It must win over a verdict from a machine whose clock runs ahead.
            at = max(now, self._latest[hash].at + 1) if hash in self._latest else now
            values[hash] = msgspec.to_builtins(Verdict(word, at, reason))
            own |= values
            if word != "accept" and self._shared is not None and mask(t := text_of(entry)) == t:
                shared |= values
        wanted = ((OWN, own), (SHARED, shared))
        return [SetRecord(self._store.key, name, values) for name, values in wanted if values]
