"""Codex CLI: the server goes in `.codex/config.toml`, the hooks in `.codex/hooks.json`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from loresift.agent.hosts.setup import NAME, Setup, edit_hooks, edit_text, expect
from loresift.reason import Refusal
from loresift.storage.files import FileWrite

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


def writes(setup: Setup) -> list[FileWrite]:
    folder = setup.root / ".codex"
    config = folder / "config.toml"
    return [
        edit_text(config, lambda text: _with_server(text, config, setup)),
        edit_hooks(folder / "hooks.json", setup, _EVENTS),
    ]


def _with_server(text: str, path: Path, setup: Setup) -> str:
    try:
        document = tomlkit.parse(text)
    except (TOMLKitError, RecursionError) as error:
        raise Refusal("connect.invalid", path=str(path), cause=str(error)) from None
    if setup.remove:
        if expect(document.get("mcp_servers", {}), dict, path).pop(NAME, None) is None:
            return text
        return tomlkit.dumps(document).rstrip("\n") + "\n"
    servers = expect(document.setdefault("mcp_servers", tomlkit.table(True)), dict, path)
    wanted = {"command": setup.program, "args": setup.arguments("mcp"), "env_vars": _VARIABLES}
    if NAME not in servers:
        servers[NAME] = wanted
    server = expect(servers[NAME], dict, path)
    listed = expect(server.get("env_vars", []), list, path)
    wanted["env_vars"] = [*listed, *(name for name in _VARIABLES if name not in listed)]
    server.update({key: value for key, value in wanted.items() if server.get(key) != value})
    return tomlkit.dumps(document)
