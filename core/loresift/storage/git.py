"""Asking git about a checkout that isn't trusted."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path

_SECONDS = 5
# It writes nothing, fetches nothing, and runs no command that the repository's settings chose.
_OPTIONS = ("--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never")


def ask_git(root: Path, *arguments: str, input: str = "") -> str | None:
    """Its output. None if git is missing, fails, says no or takes too long."""
    git = shutil.which("git")
    # On Windows the search begins in the working folder, where a repository could plant one.
    if not git or not os.path.isabs(git):
        return None
    try:
        done = subprocess.run(
            [git, *_OPTIONS, "-C", root, *arguments],
            input=os.fsencode(input),
            capture_output=True,
            timeout=_SECONDS,
            check=True,
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return None
    return os.fsdecode(done.stdout)
