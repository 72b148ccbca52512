"""Editing in `$VISUAL` or `$EDITOR`: a line for each short field, a rule, then the body."""

import contextlib
import os
import shlex
import shutil
import sys
from pathlib import Path

from loresift.reason import Refusal
from loresift.storage import files
from loresift.stores.drafts import editor_file
from loresift_tui.editing.field_text import from_outside
from loresift_tui.editing.typed import Typed
from loresift_tui.terminal.signals import run_in_front

_RULE = "---"
_FALLBACKS = ("notepad",) if sys.platform == "win32" else ("editor", "nano", "vi")


def run_editor(edit: Typed) -> None:
    """Wait for the editor, and take what it saved into `edit`. Raises `Refusal`."""
    path = editor_file(edit.store, edit.name)
    chosen = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    command = chosen or next(filter(shutil.which, _FALLBACKS), _FALLBACKS[-1])
    try:
        edit.keep()
        files.write_private(path, _document(edit).encode())
        status = run_in_front([*_words(command), str(path)])
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise Refusal("editor.failed", command=command, cause=cause) from error
    _take_in(edit, path)
    with contextlib.suppress(OSError):
        edit.keep()
        files.read_text(path, files.MAX_STORE_BYTES)  # refuses another encoding, by name
        files.remove(path)
    if status:
        raise Refusal("editor.gave-up", command=command, status=status)


def recover(edit: Typed, since: int) -> None:
    """Take in what an editor wrote after the draft was kept. Raises `Refusal`.

    The file stays, as that editor may still be open under another loresift.
    """
    path = editor_file(edit.store, edit.name)
    # On a hang-up, nano writes its buffer beside the file.
    for written in (path, path.with_suffix(".md.save")):
        with contextlib.suppress(OSError):
            if (time := written.stat().st_mtime_ns // 1_000_000) >= since:
                _take_in(edit, written)
                since = time


def has_swap_file(edit: Typed) -> bool:
    """Whether Vim or Emacs left unsaved text, which they offer when they open the file again."""
    path = editor_file(edit.store, edit.name)
    return any(path.with_name(name).exists() for name in (f".{path.name}.swp", f"#{path.name}#"))


def _words(command: str) -> list[str]:
    whole = [command] if shutil.which(command) else None
    words = whole or shlex.split(command, posix=sys.platform != "win32")
    program, *arguments = (word.strip('"') for word in words)
    program = os.path.expanduser(program)
    return [shutil.which(program) or program, *arguments]


def _take_in(edit: Typed, path: Path) -> None:
    if (data := files.read_bytes(path, files.MAX_STORE_BYTES)) is None:
        return
    saved = _texts(from_outside(data.decode("utf-8-sig", "replace")), edit)
    # An editor may trim or add blank space, which is no change of the user's.
    edit.texts |= {n: text for n, text in saved.items() if text.strip() != edit.texts[n].strip()}


def _document(edit: Typed) -> str:
    texts, body = edit.texts, edit.body
    head = [f"{name}: {text}" for name, text in texts.items() if name != body and "\n" not in text]
    return "\n".join([*head, _RULE, texts.get(body, ""), ""])


def _texts(document: str, edit: Typed) -> dict[str, str]:
    """A line above the rule that isn't a field goes into the body, rather than being lost."""
    lines = document.split("\n")
    end = next((at for at, line in enumerate(lines) if line.strip() == _RULE), 0)
    texts: dict[str, str] = {}
    strays, unseen = [], {name.lower(): name for name in edit.texts if name != edit.body}
    for line in filter(str.strip, lines[:end]):
        name, _, text = (
            part.strip() for part in line.replace("：", ":", ":" not in line).partition(":")
        )
        if field := unseen.pop(name.lower(), None):
            texts[field] = text
        else:
            strays.append(line)
    body = [*strays, *lines[end + 1 :]] if texts or lines[0].strip() == _RULE else lines
    return texts | ({edit.body: "\n".join(body).strip("\n")} if edit.body in edit.texts else {})
