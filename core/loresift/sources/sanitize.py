"""Makes a memory safe to put in a prompt: it can't close its frame or pose as another role."""

from __future__ import annotations

import re

FRAME_OPEN, FRAME_CLOSE = "<system-reminder>", "</system-reminder>"

_HIDDEN = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff"
    "\U000e0000-\U000e007f]"
)
_BREAK = re.compile("\r\n?|[\u2028\u2029]")
_ROLE = re.compile(r"^([ \t>#*-]*+)(system|assistant|developer|human|user)[ \t]*[:：]", re.I | re.M)
_TAG = re.compile(
    r"<(?=\s*+/?\s*+(?:system|instructions?|tool_use|tool_result|function_calls?)(?![a-z0-9_])"
    r"|[|｜])",
    re.I,
)
_OVERRIDE = re.compile(
    r"(?:ignore|disregard)\s+(?:all\s+)?(?:previous|prior|above)\s+(?:instruction|prompt|rule)s?",
    re.I,
)
_FENCE = re.compile(r"^ {0,3}(`{3,}(?=[^`\n]*$)|~{3,})(.*)$", re.M)


def sanitize(text: str) -> str:
    text = _BREAK.sub("\n", _HIDDEN.sub("", text))
    text = _ROLE.sub(r"\1[\2]", _TAG.sub(r"<\\", text))
    text = _OVERRIDE.sub("[removed: an order to drop instructions]", text)
    if not text.isascii():
        text = re.sub("[\ud800-\udfff]", "\ufffd", text)
    return text + _missing_fence(text)


def _missing_fence(text: str) -> str:
    opened = ""
    for fence, rest in _FENCE.findall(text):
        if not opened:
            opened = fence
        elif fence.startswith(opened) and not rest.strip():
            opened = ""
    return opened and f"\n{opened}"
