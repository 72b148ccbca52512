"""Front matter that a YAML parser, and so Claude Code, reads otherwise than it was meant."""

import re
import textwrap
from typing import Any, Literal

lazy import yaml

from loresift.sources import front_matter
from loresift.sources.front_matter import Document, scalar

type Fault = Literal["rejected", "cut"]

_PROSE_KEYS = ("name", "description")
_SIMPLE = re.compile(r"(?:  )?\w+:(?: +(.*?))? *\r?")
_STAMP = re.compile(r"""\d[\w:.+-]*\w|"[^"\\]*\"""")
# Far beyond real front matter; past these, parsing would take seconds.
_MAX_SIZE = 32 << 10
_MAX_BRACKETS = 200


def fault(text: str) -> Fault | None:
    block = Document(text).block
    if _is_plainly_valid(block):
        return None
    parsed = _parse(block)
    if not isinstance(parsed, dict):
        return None if parsed is None else "rejected"
    meant = front_matter.read(text, "")[0]
    for key in _PROSE_KEYS:
        if key in parsed and _words(parsed[key]) != _words(meant.get(key)):
            return "cut" if "#" in str(meant.get(key)) else "rejected"
    return None


def requoted(text: str) -> str:
    """With each value that YAML would misread written anew. Other lines stay as they are."""
    document, meant = Document(text), front_matter.read(text, "")[0]
    for key, lines in document.written().items():
        value, parsed = meant.get(key), _parse(textwrap.dedent(lines))
        if not value or not isinstance(value, str):
            continue
        if not isinstance(parsed, dict) or (
            key in _PROSE_KEYS and _words(parsed.get(key)) != _words(value)
        ):
            document.set(key, scalar(value))
    return str(document)


def _is_plainly_valid(block: str) -> bool:
    """Spares most files the parser, which is slow."""
    nested = False
    for line in block.split("\n")[:-1]:
        simple = _SIMPLE.fullmatch(line) if len(line) < 1000 else None
        if simple is None or (line[0] == " " and not nested):
            return False
        value = simple[1]
        if value and not _STAMP.fullmatch(value) and scalar(value) != value:
            return False
        nested = nested if line[0] == " " else not value
    return True


def _parse(block: str) -> Any:
    """Every value as text; False if YAML rejects it. Aliases are shared, never expanded."""
    if len(block) > _MAX_SIZE or block.count("[") + block.count("{") > _MAX_BRACKETS:
        return False
    try:
        return yaml.load(block, yaml.BaseLoader)
    except yaml.YAMLError, RecursionError, ValueError, OverflowError:
        return False


def _words(value: object) -> list[str] | None:
    return value.split() if isinstance(value, str) else None
