"""Codex CLI: the server goes in `.codex/config.toml`, the hooks in `.codex/hooks.json`."""

import re
import tomllib
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from loresift.agent.hosts.setup import NAME, Setup, edit_hooks, edit_text, expect
from loresift.reason import Refusal
from loresift.storage.files import FileWrite

_TABLE = "mcp_servers"
# Codex would turn a block of over 2,500 tokens into a preview; the store's budget is the cap.
_UNCUT = {"additionalContextLimit": 0}
_EVENTS: dict[str, dict[str, Any]] = {
    "SessionStart": _UNCUT,
    "UserPromptSubmit": _UNCUT,
    "Stop": {},
    "SessionEnd": {"timeout": 3},
}
# A server gets only the variables that it lists, and must find the same folders as the hook.
_VARIABLES = ["XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "DSH_HOME"]
# Up to its last key: the comments after that are about the next table.
_OUR_TABLE = re.compile(
    rf"(?:^\n)?^\[{_TABLE}\.{NAME}[.\]].*(?:\n(?:[ \t]*+(?:#.*)?\n)*+[ \t]*+[^\s#\[].*)*\n?", re.M
)


def writes(setup: Setup) -> list[FileWrite]:
    config, hooks = setup.in_project(".codex/config.toml"), setup.in_project(".codex/hooks.json")
    return [
        edit_text(config, lambda text: _with_server(text, config, setup)),
        edit_hooks(hooks, setup, setup.shared_program, _EVENTS),
    ]


def _with_server(text: str, path: Path, setup: Setup) -> str:
    old, old_others = _read(text, path)
    new = None if setup.remove else _server(expect(old or {}, dict, path), path, setup)
    if new == old:
        return text
    document = tomlkit.parse(text)
    if new is None and _OUR_TABLE.search(text):
        edited = _OUR_TABLE.sub("", text)
    elif new is None:
        del expect(document[_TABLE], dict, path)[NAME]
        edited = tomlkit.dumps(document)
    elif old is not None:
        server = expect(document[_TABLE], dict, path)[NAME]
        for key in old.keys() - new.keys():
            del server[key]
        server.update({key: value for key, value in new.items() if old.get(key) != value})
        edited = tomlkit.dumps(document)
    elif isinstance(servers := document.get(_TABLE), InlineTable):
        servers[NAME] = new
        edited = tomlkit.dumps(document)
    else:  # at the end, where its header can't take in anyone else's keys
        table = tomlkit.dumps({_TABLE: {NAME: new}})
        edited = text.removesuffix("\n") + "\n\n" + table if text else table
    if _read(edited, path) != (new, old_others):
        raise Refusal("connect.unexpected", path=str(path))
    return edited


def _server(old: dict[str, Any], path: Path, setup: Setup) -> dict[str, Any]:
    kept = setup.additions(old)
    listed = expect(kept.get("env_vars", []), list, path)
    variables = [*listed, *(name for name in _VARIABLES if name not in listed)]
    command = {"command": setup.shared_program, "args": setup.arguments("mcp")}
    return {**kept, **command, "env_vars": variables}


def _read(text: str, path: Path) -> tuple[Any, dict[str, Any]]:
    """Our server's table, if there is one, and all the other settings."""
    try:
        others = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Refusal("connect.invalid", path=str(path), cause=str(error)) from None
    return expect(others.setdefault(_TABLE, {}), dict, path).pop(NAME, None), others
