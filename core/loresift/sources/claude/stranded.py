"""Stores left behind by a project that was renamed or moved: they are kept by its path."""

import os
from collections.abc import Iterator
from pathlib import Path

from loresift.reason import why
from loresift.report import Diagnosis
from loresift.sources.claude.projects import ProjectFolders, encode
from loresift.sources.claude.snapshot import ClaudeSnapshot
from loresift.sources.claude.source import ClaudeSource


def stranded(source: ClaudeSource, snapshot: ClaudeSnapshot) -> Iterator[Diagnosis]:
    if source.site.gone:
        reason = why("claude.project-gone", project=source.project)
        yield Diagnosis(source.key, "warning", str(source.path), reason)
    folders = ProjectFolders(source.env)
    if source.root is None or source.path.parent.parent != folders.path:
        return
    here = Path(os.path.realpath(source.project))
    same_name, same_parent = f"-{encode(here.name)}", f"{encode(here.parent)}-"

    def may_be_ours(name: str) -> bool:
        # A neighbour that is gone was more likely deleted, once this project has its own memory.
        return name.endswith(same_name) or (name.startswith(same_parent) and not snapshot.entries)

    for store in folders.stores(may_be_ours):
        name = store.parent.name
        if store == source.path or not next(store.glob("*.md"), None):
            continue
        project = folders.project_of(store)
        if project is None or (not os.path.isdir(project) and _is_alike(Path(project), here)):
            reason = why(
                "claude.stranded", path=str(store), project=project or name, target=str(source.path)
            )
            yield Diagnosis(source.key, "warning", str(store), reason)


def _is_alike(old: Path, new: Path) -> bool:
    return old.name == new.name or old.parent == new.parent
