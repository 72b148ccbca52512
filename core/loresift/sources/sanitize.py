"""Makes a memory safe to put in a prompt: it can't close its frame or pose as another role."""

import json
import re

from loresift.units import well_formed

FRAME_OPEN, FRAME_CLOSE = "<system-reminder>", "</system-reminder>"

_HIDDEN = re.compile(
    "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\ufeff\ufff9-\ufffb\U000e0000-\U000e01ef]"
)
# After a sign, a variation selector picks its look. In a tag or a word, it only hides it.
_STRAY_SELECTOR = re.compile("(?<=[A-Za-z<＜/\\s])[\ufe00-\ufe0f]+")
_BREAK = re.compile("\r\n?|[\u2028\u2029]")
# An indented `user:` in lower case is a key of some configuration, which must stay true.
_ROLE = re.compile(
    r"^((?:[^\S\n]|[>#*_-]|\d+[.)])*+)"
    r"((?i:system|assistant|developer|human)|User|USER|^user)([*_]*+)[^\S\n]*+[:：]",
    re.M,
)
_MARKUP = (
    r"(?:system|instructions?|(?:start|end)_of_turn"
    r"|(?:system|tool|function)_(?:reminder|prompt|message|use|calls?|results?|response))"
)
_SPEAKER = "(?:assistant|developer|human|user)"
# Code must stay true: `<sys/types.h>`, `List<Human>`, `/home/<user>`, `f <| x`, `n < system.max`.
_TAG = re.compile(
    rf"""
      [<＜] (?= (?:\s*+/\s*+)? {_MARKUP} (?![a-z0-9_])
              | \s++ {_MARKUP} [\w-]*+ \s*+ [>＞]
              | \s*+/\s*+ {_SPEAKER} \s*+ [>＞]
              | [|｜] \w
              | /? sys>> )
    | (?: ^< | (?<!\w) < (?!user) ) (?= {_SPEAKER} > )
    | \[ (?= (?-i:/?INST) \] )
    """,
    re.I | re.M | re.X,
)
_OVERRIDE = re.compile(
    r"(?:ignore|disregard)\s+(?:all\s+)?(?:previous|prior|above)\s+(?:instruction|prompt|rule)s?",
    re.I,
)
_FENCE = re.compile(r"^ {0,3}(`{3,}(?=[^`\n]*$)|~{3,})(.*)$", re.M)


def sanitize(text: str) -> str:
    text = _BREAK.sub("\n", _HIDDEN.sub("", text))
    if not text.isascii():
        text = well_formed(_STRAY_SELECTOR.sub("", text))
    text = _ROLE.sub(r"\1[\2]\3", _TAG.sub(r"\g<0>\\", text))
    text = _OVERRIDE.sub("[removed: an order to drop instructions]", text)
    return text + _missing_fence(text)


def prompt_json(value: object) -> str:
    """The true value, in JSON that holds no tag: a local server takes `<|user|>` for a turn."""
    text = well_formed(json.dumps(value, ensure_ascii=False))
    return _TAG.sub(lambda tag: f"\\u{ord(tag[0]):04x}", text)


def _missing_fence(text: str) -> str:
    opened = ""
    for fence, rest in _FENCE.findall(text):
        if not opened:
            opened = fence
        elif fence.startswith(opened) and not rest.strip():
            opened = ""
    return opened and f"\n{opened}"
