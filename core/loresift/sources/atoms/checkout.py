"""Where git stands now, and whether that is where the state last saw it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from loresift.reason import why
from loresift.sources.workspace import Freshness
from loresift.storage.git import ask_git


class Checkout(Struct, frozen=True):
    """The members of the state's `git`."""

    branch: str | None = None
    head: str | None = None
    dirty: bool | None = None
    worktree: str | None = None
    detached: bool = False


def read_checkout(root: Path | None) -> Checkout | None:
    """None without a repository, or without git."""
    if root is None or not (top := ask_git(root, "rev-parse", "--show-toplevel")):
        return None
    branch = ask_git(root, "rev-parse", "--abbrev-ref", "HEAD")
    detached = branch in (None, "", "HEAD")  # as the plugin has it before the first commit, too
    head = ask_git(root, "rev-parse", "--short", "HEAD") or None
    return Checkout(None if detached else branch, head, _is_dirty(root), top, detached)


def freshness(stored: Mapping[str, Any], now: Checkout | None) -> Freshness:
    if now is None:
        return Freshness("unknown", why("state.no-repository"))
    if now.detached:
        cause = why("state.detached", head=now.head) if now.head else why("state.no-commit")
        return Freshness("branch-changed", cause)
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
    scopes = (
        ask_git(root, "config", "--show-scope", "--name-only", "--get-regexp", r"^filter\.") or ""
    )
    if any(line.startswith(("local", "worktree")) for line in scopes.split("\n")):
        return None
    changes = ask_git(root, "status", "--porcelain", "-uno", "--ignore-submodules=dirty")
    return None if changes is None else bool(changes)
