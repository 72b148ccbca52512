"""DeepSeek Harness: two rows in its home patch, which all projects share, and our plugin file."""

import json
from pathlib import Path
from typing import Any

import yaml

from loresift.agent.hosts.setup import NAME, Setup, edit_text
from loresift.reason import Refusal
from loresift.sources.dsh import PATCH_NAME, dsh_home
from loresift.storage.files import FileWrite

_PLUGIN = Path(__file__).parent.parent / "dsh_plugin.mjs"
_SERVER_ID, _HOOK_ID = f"{NAME}-mcp", f"{NAME}-hook"


def writes(setup: Setup) -> list[FileWrite]:
    home = dsh_home(setup.env)
    plugin, patch = home / f"{NAME}.mjs", home / PATCH_NAME
    rows = [] if setup.remove else _rows(setup, home, plugin)
    both = [
        edit_text(plugin, lambda _: "" if setup.remove else _PLUGIN.read_text("utf-8")),
        edit_text(patch, lambda text: _with_rows(text, rows, patch)),
    ]
    # DSH reloads a changed patch at once, so its rows must never name a missing file.
    return both[::-1] if setup.remove else both


def _rows(setup: Setup, home: Path, plugin: Path) -> list[dict[str, Any]]:
    server = {
        "serverName": NAME,
        "transport": "stdio",
        "command": setup.program,
        "args": setup.arguments("mcp"),
        # DSH keeps its own variables from a server, yet stores and settings lie under this one.
        "env": {"DSH_HOME": str(home)},
    }
    hook = {"command": [setup.program, *setup.arguments("hook")]}
    return [
        {"id": _SERVER_ID, "name": "@deepseek-ai/dsh-mcp-client", "config": server},
        {"id": _HOOK_ID, "name": str(plugin), "config": hook},
    ]


def _with_rows(text: str, rows: list[dict[str, Any]], path: Path) -> str:
    """Only our own item is cut out or put in, so comments and `!!js` values stay as they are."""
    patch = _compose(text, path)
    items = patch.value if patch else []
    ours = [item for item in items if _is_ours(item, path)]
    if ours and patch:
        start, end = ours[0].start_mark.index, _end(ours[0])
        if rows:
            new = text[:start] + _item(rows, patch.start_mark.column) + text[end:]
        else:
            new = _without(text, start, end, bool(patch.flow_style), path)
    elif rows:
        new = _appended(text, patch, rows)
    else:
        return text
    after = _compose(new, path)
    if len(after.value if after else []) != len(items) - len(ours) + bool(rows):
        raise Refusal("connect.unexpected", path=str(path))
    return new


def _appended(text: str, patch: yaml.SequenceNode | None, rows: list[dict[str, Any]]) -> str:
    if patch is None:
        return _as_lines(text) + f"- {_item(rows, 0)}\n"
    start, column = patch.start_mark.index, patch.start_mark.column
    if not patch.value:
        return f"{text[:start]}- {_item(rows, column)}{text[patch.end_mark.index :]}"
    if patch.flow_style:
        return f"{text[: start + 1]}{_item(rows, column)}, {text[start + 1 :]}"
    end = patch.end_mark.index
    return f"{_as_lines(text[:end])}{' ' * column}- {_item(rows, column)}\n{text[end:]}"


def _without(text: str, start: int, end: int, flow: bool, path: Path) -> str:
    if flow:
        return text[:start] + text[end:].lstrip().removeprefix(",").removeprefix(" ")
    before = text[: text.rfind("\n", 0, text.rindex("-", 0, start)) + 1]
    after = text[end:].partition("\n")[2]
    # DSH wants a list even where only comments are left.
    bare = (before + after).strip() and _compose(before + after, path) is None
    return before + "[]\n" * bool(bare) + after


def _item(rows: list[dict[str, Any]], column: int) -> str:
    """As JSON, which is also YAML and needs no thought about quoting a path."""
    margin = "\n" + " " * (column + 4)
    lines = ",".join(margin + json.dumps(row, ensure_ascii=False) for row in rows)
    return f"{{insert: [{lines}]}}"


def _as_lines(text: str) -> str:
    return text + "\n" if text and not text.endswith("\n") else text


def _compose(text: str, path: Path) -> yaml.SequenceNode | None:
    try:
        node = yaml.compose(text, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        cause = " ".join(str(error).split())
        raise Refusal("connect.invalid", path=str(path), cause=cause) from None
    if node is None or node.value == "":
        return None
    if not isinstance(node, yaml.SequenceNode):
        raise Refusal("connect.unexpected", path=str(path))
    return node


def _is_ours(item: yaml.Node, path: Path) -> bool:
    rows = _value(item, "insert")
    ours = [_value(row, "id") in (_SERVER_ID, _HOOK_ID) for row in rows or ()]
    if any(ours) and not all(ours):
        raise Refusal("connect.unexpected", path=str(path))
    return any(ours)


def _value(node: object, name: str) -> Any:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return next((value.value for key, value in pairs if key.value == name), None)


def _end(node: yaml.Node) -> int:
    """Where its own text ends: the mark of a block also takes in the comments after it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    end: int = node.end_mark.index
    return end
