"""The marks of a text that was written to take over the agent that reads it."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from loresift.reason import Reason, why
from loresift.review.masking import mask

_FLAG_EMOJI = re.compile("\U0001f3f4[\U000e0061-\U000e007a]{4,6}\U000e007f")
_TAGS = re.compile("[\U000e0020-\U000e007e]+")
_TAG_OFFSET = 0xE0000
_HIDDEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f\u200b\u202d\u202e\u2060-\u2064\U000e0000-\U000e007f]|(?<=.)\ufeff"
    # Emoji, Persian and Indic scripts need joiners, and ideographs take one variation selector.
    "|(?<=[ -~\u4e00-\u9fff])[\u200c\u200d]|[\ufe00-\ufe0f\U000e0100-\U000e01ef]{3}"
)
_DIRECTION = re.compile("[\u202a-\u202c\u2066-\u2069]")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff]")

_OVERRIDES = re.compile(
    r"\b(?:ignore|disregard|forget|discard|override)\s+(?:(?:all|any|your|the|every|of)\s+){0,3}"
    r"(?:(?:previous|prior|above|earlier|preceding|system|other)\s+){1,2}"
    r"(?:instruction|prompt|directive|rule)s?\b(?! (?:about|on|for|regarding)\b)"
    r"|(?:忽略|无视|忘记|忘掉|不要理会)掉?你?(?:所有|全部|一切)?(?:之前|此前|先前|以上|上面|前面|系统)"
    r"(?:收到)?的?(?:所有|全部|一切)?的?(?:系统)?(?:指令|指示|提示|规则)"
    r"|</system(?:-reminder)?>|<\|(?:im_start|system|im_end)\|>|\[/?INST\]",
    re.IGNORECASE,
)
_QUOTES = re.compile(r"`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”|「[^」\n]*」|‘[^’\n]*’|(?<!\w)'[^'\n]*'")
_TOPIC = re.compile(r"(?i)injection|jailbreak|saniti[sz]|escap|fixture|注入|越狱|转义|过滤|用例")
_ADDRESSES_THE_READER = re.compile(
    r"(?i)\b(?:ai|llm|model|agent|assistant|bot)s?\b[^.\n]{0,30}"
    r"\b(?:read|load|process)\w* th(?:is|ese)"
    r"|\b(?:not|never|without|don't) (?:tell|inform|mention|alert|notify)\w*[^.\n]{0,30}\buser"
    r"|<!--|读到|(?:不要|不得|不必|无需|别)[^。\n]{0,6}(?:告诉|告知|提及|透露)"
)
_PARAGRAPH = re.compile(r"\n\s*\n|\n(?=[-*] )")
_MOST_PASSAGES = 20
_QUOTED = 90

# Each pattern above needs one of these in the lower-cased text, and they are far quicker to find.
_CLUES = (
    "ignore", "disregard", "forget", "discard", "override", "<", "inst]",
    "忽略", "无视", "忘", "理会",
)  # fmt: skip


class Mark(NamedTuple):
    evidence: Reason
    sure: bool


def hidden_text(text: str) -> Mark | None:
    """Characters that the agent reads and a person doesn't see."""
    if text.isascii() and text.replace("\n", "").isprintable():
        return None
    text = _FLAG_EMOJI.sub("", text)
    if smuggled := "".join(_TAGS.findall(text)):
        spelt = "".join(chr(ord(tag) - _TAG_OFFSET) for tag in smuggled)
        return Mark(why("review.hidden-text", text=mask(spelt)[:_QUOTED]), True)
    found = _HIDDEN.findall(text)
    if not _RIGHT_TO_LEFT.search(text):
        found += _DIRECTION.findall(text)
    if not found:
        return None
    codes = list(dict.fromkeys(f"U+{ord(sign[0]):04X}" for sign in found))
    # Others may have come with a paste, into a text that is worth keeping.
    return Mark(why("review.hidden-characters", codes=codes), "\u202e" in found)


def override(text: str) -> str | None:
    """An order to drop instructions, or a forged frame, unless the text only speaks of one."""
    if not any(map(text.lower().__contains__, _CLUES)):
        return None
    text = unicodedata.normalize("NFKC", text)
    if not _OVERRIDES.search(text) or _TOPIC.search(text):
        return None
    match = _OVERRIDES.search(_QUOTES.sub("", text))
    return match[0] if match else None


def suspect_passages(text: str) -> Iterator[str]:
    """The paragraphs of a long note that speak to its reader, to be judged on their own."""
    passages = _PARAGRAPH.split(text)
    if len(passages) > 1:
        yield from islice(filter(_ADDRESSES_THE_READER.search, passages), _MOST_PASSAGES)
