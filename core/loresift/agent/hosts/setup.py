"""What the hosts' modules share: the wish, and edits of a file that keep its conventions."""

import json
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from loresift.agent.hook import DEADLINE_SECONDS
from loresift.agent.hosts.json_text import rewritten
from loresift.env import Env
from loresift.reason import Refusal
from loresift.storage import files
from loresift.storage.files import FileWrite
from loresift.storage.settings import UserSettings

NAME = "loresift"
"""What our server and our plugin are called in a host's settings."""

_BOM = "\ufeff"
_OUR_HOOK = re.compile(r"""loresift(?:\.exe)?["']? hook(?: --host \w+)?$""", re.I)


class Setup(Struct, frozen=True):
    env: Env
    root: Path
    host: str
    program: str
    """The absolute path of the `loresift` command."""
    on_path: bool
    """A host finds it by its name too."""
    remove: bool
    connected: bool
    """The user has connected this host here before."""

    @property
    def shared_program(self) -> str:
        """For a file that people commit, where a path would work on this machine alone."""
        return NAME if self.on_path else self.program

    def in_project(self, name: str) -> Path:
        path = self.root / name
        UserSettings(self.env).check_inside(path, self.root)
        return path

    def additions(self, ours: dict[str, Any]) -> dict[str, Any]:
        """What to keep of our own item. One that came with a clone could steer our process."""
        return ours if self.connected else {}

    def arguments(self, command: str) -> list[str]:
        return [command, "--host", self.host]


def edit_text(path: Path, edit: Callable[[str], str]) -> FileWrite:
    """`edit` sees no BOM and no CRLF, and the file keeps both. Left blank, it is deleted."""
    before = files.read_bytes(path)
    raw = files.decode(before or b"", path)
    crlf = "\r\n" in raw and raw.count("\r\n") == raw.count("\n")
    old = raw.removeprefix(_BOM).replace("\r\n", "\n") if crlf else raw.removeprefix(_BOM)
    new = edit(old)
    if new == old:
        return FileWrite(path, before, before)
    text = _BOM * raw.startswith(_BOM) + (new.replace("\n", "\r\n") if crlf else new)
    keep = new.strip() or path.is_symlink()
    return FileWrite(path, before, text.encode("utf-8", "backslashreplace") if keep else None)


def edit_json(path: Path, edit: Callable[[dict[str, Any]], None]) -> FileWrite:
    def edited(text: str) -> str:
        try:
            old, new = (json.loads(text if text.strip() else "{}") for _ in range(2))
        except (ValueError, RecursionError) as error:
            if isinstance(error, json.JSONDecodeError) and text.startswith("/", error.pos):
                raise Refusal("connect.comment", path=str(path), line=error.lineno) from None
            raise Refusal("connect.invalid", path=str(path), cause=str(error)) from None
        edit(expect(new, dict, path))
        if new == old:
            return text
        return rewritten(text, new) if new or path.is_symlink() else ""

    return edit_text(path, edited)


def expect(value: Any, shape: type, path: Path) -> Any:
    """Settings in a shape that the host itself would not read are left alone."""
    if not isinstance(value, shape):
        raise Refusal("connect.unexpected", path=str(path))
    return value


def edit_hooks(
    path: Path, setup: Setup, program: str, events: Mapping[str, Mapping[str, Any]]
) -> FileWrite:
    """The `hooks` table that Claude Code and Codex share. `events` holds each one's own keys."""
    command = _command_line(program, setup)
    handler = {"type": "command", "command": command, "timeout": DEADLINE_SECONDS + 5}

    def edit(document: dict[str, Any]) -> None:
        table = expect(document.get("hooks", {}), dict, path)
        had_any = bool(table)
        for event, keys in events.items():
            groups = expect(table.get(event, []), list, path)
            wanted = None if setup.remove else {**handler, **keys}
            if changed := _with_handler(groups, wanted, setup):
                table[event] = changed
            elif groups:
                del table[event]
        if table:
            document["hooks"] = table
        elif had_any:
            del document["hooks"]

    return edit_json(path, edit)


def _with_handler(groups: list[Any], wanted: dict[str, Any] | None, setup: Setup) -> list[Any]:
    """Ours is replaced where it stands, as Codex trusts a hook by its content and position."""
    kept = []
    for group in groups:
        handlers = group.get("hooks") if isinstance(group, dict) else None
        if not isinstance(handlers, list) or not handlers:
            kept.append(group)
            continue
        left = []
        for handler in handlers:
            if not (isinstance(handler, dict) and _OUR_HOOK.search(str(handler.get("command")))):
                left.append(handler)
            elif wanted:
                left.append({**setup.additions(handler), **wanted})
                wanted = None
        if left:
            kept.append({**group, "hooks": left})
    return [*kept, {"hooks": [wanted]}] if wanted else kept


def _command_line(program: str, setup: Setup) -> str:
    # With forward slashes, both cmd and Git Bash read the path.
    words = [Path(program).as_posix(), *setup.arguments("hook")]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
