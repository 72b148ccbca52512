"""What the plugin's `docs_check` warns of."""

import posixpath
from collections.abc import Iterator, Mapping
from pathlib import Path

from loresift.entry import Entry
from loresift.reason import Reason, why
from loresift.report import Diagnosis
from loresift.sources.atoms.markdown import KINDS, STATUSES
from loresift.sources.base import Snapshot


def check_documents(store: str, root: Path, snapshot: Snapshot) -> Iterator[Diagnosis]:
    documents = snapshot.entries
    for problem in snapshot.problems:
        yield Diagnosis(store, "warning", problem.path, problem.reason)
    current = {d.title.lower(): d.id for d in documents.values() if d.status == "current"}
    for document in documents.values():
        for reason in _warnings(document, documents, current):
            yield Diagnosis(store, "warning", document.path, reason)
    if bare := [d.id for d in documents.values() if d.extra.get("front_matter") == "missing"]:
        reason = why("docs.no-front-matter", count=len(bare), paths=bare)
        yield Diagnosis(store, "note", str(root), reason)


def _warnings(
    document: Entry, documents: Mapping[str, Entry], current: Mapping[str, str]
) -> Iterator[Reason]:
    path, extra = document.id, document.extra
    if extra.get("front_matter") == "unclosed":
        yield why("docs.unclosed-front-matter", path=path)
    if extra.get("front_matter") == "unsupported":
        yield why("docs.unsupported-front-matter", path=path)
    if word := extra.get("unknown_status"):
        yield why("docs.unknown-status", path=path, word=word, choices=STATUSES)
    if word := extra.get("unknown_kind"):
        yield why("docs.unknown-kind", path=path, word=word, choices=KINDS)
    for target in filter(None, extra.get("supersedes", "").split("\n")):
        if posixpath.normpath(target.replace("\\", "/")) not in documents:
            yield why("docs.supersedes-missing", path=path, target=target)
    if document.status == "proposal" and (other := current.get(document.title.lower())):
        yield why("docs.same-title", path=path, other=other)
