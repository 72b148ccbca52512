"""What git knows about a checkout's paths. Without git, or outside a repository, nothing."""

import os
from collections.abc import Collection
from pathlib import Path

from loresift.storage.git import ask_git

_COMMITS = "2000"
_CHANGES = ("-z", "--name-status", "-M", "--diff-filter=RD", "--relative")
_INERT = ("--no-ext-diff", "--no-textconv", "--ignore-submodules")


def departures(root: Path) -> dict[str, str | None]:
    """Each path that was renamed, with its next name, or deleted. Staged changes count."""
    log = ("log", "--format=", "--no-show-signature", "-n", _COMMITS)
    found: dict[str, str | None] = {}
    for command in (("diff", "--cached"), log):
        words = iter(_run(root, *command, *_CHANGES, *_INERT))
        for status in words:
            old = next(words, "")
            found.setdefault(old, next(words, None) if status.lstrip().startswith("R") else None)
    return found


def ignored(root: Path, paths: Collection[str]) -> set[str]:
    """Those that a fresh clone lacks anyway: build output, local settings."""
    spellings = "".join(f"./{path}\0./{path}/\0" for path in paths)
    found = _run(root, "check-ignore", "-z", "--stdin", "--no-index", input=spellings)
    return {path.removeprefix("./").rstrip("/") for path in found}


def tracks(root: Path, path: Path) -> bool:
    """Whether any commit holds the file."""
    command = ("log", "--all", "--no-show-signature", "--format=%H", "-n", "1")
    return bool(_run(root, "--literal-pathspecs", *command, "--", str(path)))


def _run(root: Path, *arguments: str, input: str = "") -> list[str]:
    output = ask_git(root, *arguments, input=input) if os.path.lexists(root / ".git") else None
    return [word for word in (output or "").split("\0") if word]
