"""Asking git about a repository that may be anyone's."""

import os
import shutil
import subprocess
from pathlib import Path

_SECONDS = 5
# Write nothing, reach no remote, and run no command that the repository chose.
_OPTIONS = ("--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never")


def ask_git(root: Path, *arguments: str, input: str = "") -> str | None:
    """Its output. None if there is no git, or it failed or took too long."""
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
    except OSError, ValueError, subprocess.SubprocessError:
        return None
    return os.fsdecode(done.stdout).strip("\n")
