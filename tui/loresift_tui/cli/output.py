"""Standard output and standard error. Nothing written here can drive a terminal or fail on text."""

import codecs
import io
import os
import sys
from typing import TextIO
lazy import json

from loresift.reason import Reason
from loresift_tui.safe_text import UNSAFE, shown, visible
from loresift_tui.terminal.signs import ASCII_SIGNS
lazy from loresift_tui.wording import say

_STAND_IN = "loresift.stand-in"
_ASCII = ASCII_SIGNS | {"…": "..."}


def prepare_streams() -> None:
    codecs.register_error(_STAND_IN, _stand_in)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if sys.platform != "win32" and "PYTHONIOENCODING" not in os.environ:
        # Python takes UTF-8 for everything, but a terminal speaks the locale's encoding.
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper) and stream.isatty():
                stream.reconfigure(encoding="locale")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_STAND_IN)


def on_terminal() -> bool:
    return sys.stdout.isatty()


def print_text(text: str) -> None:
    """A line, or several, on standard output."""
    write(visible(text) + "\n")


def print_json(value: object) -> None:
    write(to_json(value, indent=2 if on_terminal() else None) + "\n")


def note(text: str) -> None:
    """A line for people on standard error, which leaves the output fit for a pipe."""
    write(visible(text) + "\n", sys.stderr)


def complain(reason: Reason) -> None:
    note(f"loresift: {shown(say(reason))}")


def stored(text: str) -> str:
    """A memory's text, with credentials masked on a terminal and true in a pipe."""
    return shown(text) if on_terminal() else visible(text)


def to_json(value: object, indent: int | None = None) -> str:
    """The true text, with escapes for what could drive a terminal or can't be encoded."""
    in_utf8 = codecs.lookup(sys.stdout.encoding).name == "utf-8"
    text = json.dumps(value, ensure_ascii=not in_utf8, indent=indent)
    return text if text.isprintable() else UNSAFE.sub(lambda m: json.dumps(m[0])[1:-1], text)


def encodable(text: str) -> str:
    """The text as standard output will spell it, so that its width can be measured."""
    encoding = sys.stdout.encoding
    return text if text.isascii() else text.encode(encoding, _STAND_IN).decode(encoding)


def write(text: str, stream: TextIO | None = None) -> None:
    """Text that is already safe. A reader that has left, as `head` does, is no failure."""
    stream = stream or sys.stdout
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        # Or Python would try again, and complain, as it exits.
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        if not isinstance(error, BrokenPipeError):
            raise


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    return "".join(_ASCII.get(sign) or ascii(sign)[1:-1] for sign in missing), error.end
