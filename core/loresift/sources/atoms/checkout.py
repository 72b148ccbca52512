"""Where git stands now, and whether that is where the state last saw it."""

from __future__ import annotations

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from loresift.reason import why
from loresift.sources.workspace import Freshness

_GIT_SECONDS = 4
_OPTIONS = ("--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never")


class Checkout(Struct, frozen=True):
    """The members of the state's `git`."""

    branch: str | None = None
    head: str | None = None
    dirty: bool | None = None
    worktree: str | None = None
    detached: bool = False


def read_checkout(root: Path | None) -> Checkout | None:
    """None without a repository, or without git."""
    if root is None or not (top := _git(root, "rev-parse", "--show-toplevel")):
        return None
    branch = _git(root, "rev-parse", "--abbrev-ref", "HEAD")
    detached = branch in (None, "", "HEAD")  # as the plugin has it before the first commit, too
    head = _git(root, "rev-parse", "--short", "HEAD") or None
    return Checkout(None if detached else branch, head, _is_dirty(root), top, detached)


def freshness(stored: Mapping[str, Any], now: Checkout | None) -> Freshness:
    if now is None:
        return Freshness("unknown", why("state.no-repository"))
    if now.detached:
        return Freshness("branch-changed", why("state.detached", head=now.head or "HEAD"))
    if stored["branch"] is None or stored["head"] is None:
        return Freshness("unknown", why("state.unstamped"))
    if stored["branch"] != now.branch:
        moved = why("state.other-branch", then=stored["branch"], now=now.branch)
        return Freshness("branch-changed", moved)
    if stored["head"] != now.head:
        moved = why("state.advanced", branch=now.branch, then=stored["head"], now=now.head or "")
        return Freshness("advanced", moved)
    return Freshness("fresh", why("state.fresh", branch=now.branch, head=now.head))


def _is_dirty(root: Path) -> bool | None:
    """None if git can't tell without a filter that the repository's own configuration names."""
    scopes = _git(root, "config", "--show-scope", "--name-only", "--get-regexp", r"^filter\.") or ""
    if any(line.startswith(("local", "worktree")) for line in scopes.split("\n")):
        return None
    changes = _git(root, "status", "--porcelain", "-uno", "--ignore-submodules=dirty")
    return None if changes is None else bool(changes)


def _git(root: Path, *arguments: str) -> str | None:
    """Writes nothing, and runs no command that the repository chose."""
    git = shutil.which("git")
    if not git or not os.path.isabs(git):  # Windows looks in the working folder first
        return None
    try:
        done = subprocess.run(
            [git, *_OPTIONS, "-C", root, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_GIT_SECONDS,
            check=True,
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return os.fsdecode(done.stdout).strip()
