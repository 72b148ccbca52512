"""What a ref points at in a checkout."""

import os
import posixpath
import re
import unicodedata
from pathlib import Path

_POSITION = re.compile(r"(?::\d+(?:[-:]\d+)?|#.*|::.*)$")
_NOT_A_PLAIN_PATH = re.compile(r"[\0*?{}<>|$:\ud800-\udfff]|^[/~]|^\.\.?(?:/|$)")


def plain_path(ref: str) -> str | None:
    """The ref without its line or anchor. None for a glob, an address or a path that leads out."""
    path = posixpath.normpath(_POSITION.sub("", ref.strip().replace("\\", "/")))
    return None if _NOT_A_PLAIN_PATH.search(path) else path


def exists(root: Path, path: str) -> bool:
    """However the file system composes its accents."""
    forms = {unicodedata.normalize(form, path) for form in ("NFC", "NFD")}
    return any(os.path.lexists(os.path.join(root, form)) for form in forms)


def ref_exists(root: Path | None, ref: str) -> bool | None:
    """None where that can't be told."""
    path = plain_path(ref)
    return exists(root, path) if root and path else None
