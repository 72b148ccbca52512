"""Erasing secrets from a store: its topics, their names, its index and its damaged files."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from loresift.change import REDACTED
from loresift.reason import Problem
from loresift.sources.claude.sheet import Sheet
from loresift.sources.claude.topics import Topics
from loresift.sources.markdown_files import was_read
from loresift.storage import files
from loresift.storage.files import FileWrite
from loresift.storage.scrub import scrub, scrub_bytes

_IN_A_NAME = REDACTED.strip("[]")
_SHORTEST_WHOLE, _SHORTEST_PART = 8, 6


def redact_entries(topics: Topics, sheet: Sheet, secrets: Sequence[str]) -> None:
    renamed = _new_names(topics, secrets)

    def clean(text: str) -> str:
        for old, new in renamed.items():
            text = text.replace(old.rpartition("/")[2], new.rpartition("/")[2])
        return scrub(text, secrets)

    for id in list(topics.entries):
        topic = topics.get(id)
        if topic and (clean(topic.text) != topic.text or id in renamed):
            topics.remove(id)
            topics.put(renamed.get(id, id), clean(topic.text), topic.mode)
    lines = [row.line.text for row in sheet.after(sheet.edge)]
    if (text := clean("".join(lines))) != "".join(lines):
        sheet.splice(sheet.edge, len(lines), sheet.read([text]))


def _new_names(topics: Topics, secrets: Sequence[str]) -> dict[str, str]:
    """A file is named after its description, which may have held the secret."""
    forms = {form for secret in secrets for form in _in_names(secret)}
    renamed = {}
    for id in topics.entries:
        new = id
        for form in sorted(forms, key=len, reverse=True):
            new = new.replace(form, _IN_A_NAME)
        if new != id:
            renamed[id] = topics.free_id(new, new)
    return renamed


def _in_names(secret: str) -> set[str]:
    """How a file's name may spell the value, or a part of it that is no ordinary word."""
    words = re.findall(r"[^\W_]+", secret.lower())
    whole = {secret, *(joint.join(words) for joint in ("-", "_", ""))}
    parts = {word for word in words if not (word.isalpha() or word.isdigit())}
    return {form for form in whole if len(form) >= _SHORTEST_WHOLE} | {
        part for part in parts if len(part) >= _SHORTEST_PART
    }


def redact_unparsed(problems: Iterable[Problem], secrets: Sequence[str]) -> list[FileWrite]:
    """Files that we may not read stay unread."""
    writes = []
    for problem in problems:
        if was_read(problem, "claude.index"):
            data = files.read_bytes(problem.path)
            writes.append(FileWrite(Path(problem.path), data, data and scrub_bytes(data, secrets)))
    return writes
