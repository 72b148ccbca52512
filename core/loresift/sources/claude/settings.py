"""Claude Code's own settings, as far as they decide where memory is and whether it is on."""

import json
import sys
from pathlib import Path
from typing import Any

from msgspec import Struct

from loresift.env import Env
from loresift.fields import Field, Setting, is_true
from loresift.reason import Problem, Reason, Refusal, why
from loresift.storage import files
from loresift.storage.settings import UserSettings

_ENABLED = Field("autoMemoryEnabled", "flag", True)
_DIRECTORY = Field("autoMemoryDirectory", "line", "")
_SWITCH = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
_BARE = "CLAUDE_CODE_SIMPLE"
_NO_MEMORY_FILES = ("CLAUDE_CODE_SAFE_MODE", "CLAUDE_CODE_DISABLE_CLAUDE_MDS")
_POLICY_FOLDERS = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": "C:/Program Files/ClaudeCode",
}


class ClaudeSettings(Struct, frozen=True):
    off: Reason | None
    """What switches memory off, if anything does."""
    directory: Path | None
    from_repository: bool
    """The repository chose `directory`."""
    listed: tuple[Setting, ...]
    problems: tuple[Problem, ...]
    ignored: tuple[Reason, ...]


class _Layer(Struct, frozen=True):
    path: Path
    values: dict[str, Any]
    in_repository: bool


def config_folder(env: Env) -> Path:
    chosen = env.variables.get("CLAUDE_CONFIG_DIR")
    return expand(env, chosen).absolute() if chosen else env.home / ".claude"


def expand(env: Env, path: str) -> Path:
    return env.home / path[2:] if path.startswith(("~/", "~\\")) else Path(path)


def read_settings(env: Env, user: UserSettings, root: Path | None) -> ClaudeSettings:
    layers, problems = _layers(env, user, root)
    enabled, directory = _setting(_ENABLED, layers), _setting(_DIRECTORY, layers)
    chosen = expand(env, directory.value) if directory.value else None
    ignored = []
    if chosen and (not chosen.is_absolute() or "\0" in directory.value):
        path = directory.origin.params["path"]
        ignored.append(why("claude.directory-ignored", path=path, value=directory.value))
        chosen = None
    from_repository = any(
        layer.in_repository and layer.values.get(_DIRECTORY.name) == directory.value
        for layer in layers
    )
    off = _off(env, layers, enabled)
    listed = (enabled, directory)
    return ClaudeSettings(off, chosen, from_repository, listed, tuple(problems), tuple(ignored))


def _layers(env: Env, user: UserSettings, root: Path | None) -> tuple[list[_Layer], list[Problem]]:
    """Strongest first."""
    policy = Path(_POLICY_FOLDERS.get(sys.platform, "/etc/claude-code"), "managed-settings.json")
    own = config_folder(env) / "settings.json"
    names = ("settings.local.json", "settings.json")
    of_project = [root / ".claude" / name for name in names] if root else []
    layers, problems = [], []
    for path in dict.fromkeys((policy, *of_project, own)):
        in_repository = path not in (policy, own)
        try:
            if root and in_repository and path.exists():
                user.check_inside(path, root)
            layers.append(_Layer(path, read_object(path), in_repository))
        except Refusal as refusal:
            problems.append(refusal.problem(path))
    return layers, problems


def read_object(path: Path, limit: int = files.MAX_NOTE_BYTES) -> dict[str, Any]:
    """A JSON file's keys. Empty if there is no such file."""
    data = files.read_bytes(path, limit)
    try:
        values = json.loads(data) if data and data.strip() else {}
    except (ValueError, RecursionError) as error:
        raise Refusal("settings.invalid", path=str(path), cause=str(error)) from None
    return values if isinstance(values, dict) else {}


def _setting(field: Field, layers: list[_Layer]) -> Setting:
    for layer in layers:
        if isinstance(value := layer.values.get(field.name), type(field.default)):
            return Setting(field, value, why("origin.file", path=str(layer.path)))
    return Setting(field, field.default, why("origin.default"))


def _off(env: Env, layers: list[_Layer], enabled: Setting) -> Reason | None:
    def variable(name: str) -> tuple[str, Reason]:
        for layer in layers:
            block = layer.values.get("env")
            if isinstance(block, dict) and name in block:
                return str(block[name]), why("claude.off", name=name, path=str(layer.path))
        return env.variables.get(name, ""), why("claude.off-in-shell", name=name)

    forced_on = variable(_SWITCH)[0].strip().lower() in ("0", "false", "no", "off")
    for name in _NO_MEMORY_FILES if forced_on else (_SWITCH, _BARE, *_NO_MEMORY_FILES):
        value, reason = variable(name)
        if is_true(value.strip()):
            return reason
    if forced_on or enabled.value:
        return None
    return why("claude.off", name=_ENABLED.name, path=enabled.origin.params["path"])
