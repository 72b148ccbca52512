"""Editing in `$VISUAL` or `$EDITOR`: a line for each short field, a rule, then the body."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping

from loresift.reason import Refusal
from loresift.storage import files
from loresift.stores.drafts import editor_file
from loresift_tui.editing.edit import Edit
from loresift_tui.editing.field_text import from_outside

_RULE = "---"
_BODY = "body"
_FALLBACKS = ("notepad",) if sys.platform == "win32" else ("editor", "nano", "vi")


def run_editor(edit: Edit) -> None:
    """Wait for the editor, and take what it saved into `edit`. Raises `Refusal`."""
    path = editor_file(edit.store, edit.name)
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    command = chosen or next(filter(shutil.which, _FALLBACKS), _FALLBACKS[-1])
    try:
        edit.keep()
        files.write_private(path, _document(edit.texts).encode())
        words = shlex.split(command, posix=sys.platform != "win32")
        status = subprocess.call([*(word.strip('"') for word in words), path])
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise Refusal("editor.failed", command=command, cause=cause) from error
    take_in(edit)
    if status:
        raise Refusal("editor.gave-up", command=command, status=status)


def take_in(edit: Edit) -> None:
    """Move what is in the editor's file, if there is one, into the draft. Raises `Refusal`."""
    path = editor_file(edit.store, edit.name)
    if (text := files.read_text(path, files.MAX_STORE_BYTES)) is None:
        return
    saved = _texts(from_outside(text.removeprefix("\ufeff")), edit.texts)
    # An editor may trim or add blank space, which is no change of the user's.
    edit.texts |= {n: text for n, text in saved.items() if text.strip() != edit.texts[n].strip()}
    try:
        edit.keep()
    except OSError:
        return
    files.remove(path)


def _document(texts: Mapping[str, str]) -> str:
    head = [f"{name}: {text}" for name, text in texts.items() if name != _BODY and "\n" not in text]
    return "\n".join([*head, _RULE, texts.get(_BODY, ""), ""])


def _texts(document: str, known: Mapping[str, str]) -> dict[str, str]:
    """A line above the rule that isn't a field goes into the body, rather than being lost."""
    lines = document.split("\n")
    end = next((at for at, line in enumerate(lines) if line.strip() == _RULE), 0)
    texts: dict[str, str] = {}
    strays = []
    for line in filter(str.strip, lines[:end]):
        name, _, text = (
            part.strip() for part in line.replace("：", ":", ":" not in line).partition(":")
        )
        if name.lower() in known and name.lower() not in (_BODY, *texts):
            texts[name.lower()] = text
        else:
            strays.append(line)
    body = [*strays, *lines[end + 1 :]] if texts or lines[0].strip() == _RULE else lines
    return texts | ({_BODY: "\n".join(body).strip("\n")} if _BODY in known else {})
