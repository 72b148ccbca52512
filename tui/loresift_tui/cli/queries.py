"""A query, as the words of a command line."""

from __future__ import annotations

from collections.abc import Sequence

from loresift.entry import Entry
from loresift.project import Project


def matching(project: Project, words: Sequence[str]) -> list[Entry]:
    return project.entries()
