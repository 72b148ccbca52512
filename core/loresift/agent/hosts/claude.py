"""Claude Code: the server goes in `.mcp.json`, the hooks in the user's local project settings."""

from typing import Any

from loresift.agent.hosts.setup import NAME, Setup, edit_hooks, edit_json, expect
from loresift.storage.files import FileWrite

_EVENTS = ("SessionStart", "UserPromptSubmit", "Stop", "PostCompact", "SessionEnd")


def writes(setup: Setup) -> list[FileWrite]:
    path = setup.in_project(".mcp.json")

    def edit(document: dict[str, Any]) -> None:
        servers = expect(document.get("mcpServers", {}), dict, path)
        if not setup.remove:
            servers[NAME] = {
                **setup.additions(expect(servers.get(NAME, {}), dict, path)),
                "type": "stdio",
                "command": setup.shared_program,
                "args": setup.arguments("mcp"),
                "alwaysLoad": True,
            }
            document["mcpServers"] = servers
        elif servers.pop(NAME, None) and not servers:
            del document["mcpServers"]

    hooks = setup.in_project(".claude/settings.local.json")
    return [
        edit_json(path, edit),
        edit_hooks(hooks, setup, setup.program, {event: {} for event in _EVENTS}),
    ]
