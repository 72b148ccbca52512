"""The CLAUDE.md files, rules and imports that Claude Code loads beside its memory."""

import os
import re
from pathlib import Path

from loresift.env import Env
from loresift.reason import Refusal
from loresift.sources import front_matter
from loresift.sources.claude.settings import config_folder, expand
from loresift.sources.lines import without_code
from loresift.storage import files
from loresift.storage.settings import UserSettings

_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_IMPORT = re.compile(r"(?<!\S)@([\w~./-]+\.md)\b")
_IMPORT_HOPS = 4


def instruction_files(env: Env, user: UserSettings, root: Path | None) -> list[Path]:
    """AGENTS.md is among them only where a CLAUDE.md imports it."""
    if root is None:
        return []
    config = config_folder(env)
    of_project = [*(root / name for name in _NAMES), *root.glob(".claude/rules/**/*.md")]
    of_user = [config / "CLAUDE.md", *config.glob("rules/**/*.md")]
    above = [folder / "CLAUDE.md" for folder in root.parents]
    pending = [(path, root, 0) for path in of_project]
    pending += [(path, Path(path.anchor), 0) for path in (*of_user, *above)]
    found: dict[Path, None] = {}
    for path, within, hops in pending:
        if path in found:
            continue
        try:
            user.check_inside(path, within)
            values, body = front_matter.read(files.read_text(path) or "", str(path))
        except Refusal:
            continue
        if body and "paths" not in values:  # such a rule waits until one of its paths is touched
            found[path] = None
            imports = _IMPORT.findall(without_code(body)) if hops < _IMPORT_HOPS else []
            targets = (os.path.normpath(path.parent / expand(env, name)) for name in imports)
            pending += [(Path(target), within, hops + 1) for target in targets]
    return list(found)
