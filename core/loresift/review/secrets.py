"""Finding the values of credentials."""

from __future__ import annotations

import re
from typing import NamedTuple


class Secret(NamedTuple):
    start: int
    end: int


_VALUE = re.compile(
    r"(?i:password|passphrase|secret|token|key|密码|口令)\W{0,3}(?:is |是)?\s*"
    r"((?=[!-~]*\d)(?=[!-~]*[A-Za-z])[\w!#@$%&-]{8,})|://[^\s:/@]*:([^\s@/$<{]{4,})@",
    re.ASCII,
)


def find_secrets(text: str) -> list[Secret]:
    return [Secret(*match.span(match.lastindex or 0)) for match in _VALUE.finditer(text)]
