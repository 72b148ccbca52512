"""Front matter read as its writers meant it, and edited a line at a time.

Neither the lore plugin nor agents writing by hand use a YAML library, so YAML's rules misread
them: `012345` is an id, `no` is a title, and ` #19` is part of a description.
"""

import json
import re
from typing import Any, cast

import frontmatter
from frontmatter.default_handlers import BaseHandler

from loresift.fields import split_list
from loresift.reason import Refusal
from loresift.sources.lines import CONFLICT_MARKER, line_end, splice, split_lines

type Value = str | list[str]
type Values = dict[str, Value]
"""By lower-case key. A nested key is joined to its parent by a dot: `metadata.type`."""

_OPENING = re.compile(r"\ufeff?\s*---[ \t]*(?:\r?\n|\Z)")
_CLOSING = re.compile(r"^---[ \t]*(?:\r?\n|\Z)", re.M)
_SIMPLE_LINE = re.compile(r"^([A-Za-z]\w*): (\S.*)\n", re.M)
_METADATA = re.compile(r"^metadata: ?\n((?:  [A-Za-z]\w*: \S.*\n)++)\Z", re.M)
_KEY = re.compile(r"""([ \t]*)["']?([^\W\d][\w.-]*)["']?[ \t]*[:：](?!//)[ \t]*""")
_ITEM = re.compile(r"[ \t]*-(?:[ \t]+|$)")
_BLOCK_SCALAR = re.compile(r"[|>][+\-\d]{0,2}(?:[ \t]+#.*)?")
_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+'"""
_WHOLLY_QUOTED = re.compile(rf"({_QUOTED})(?:[ \t]+#.*)?", re.S)
_LIST_ITEM = re.compile(rf"\s*+({_QUOTED}|[^,]++)")
_COMMENT = re.compile(r"(?<=[ \t])#(?: .*|[^,\]]*)$")
_PLAIN = re.compile(r"[^\W\d_](?:[^:#\s]|:(?=\S)|(?<! )#| (?=\S))*+")
_YAML_ESCAPE = re.compile(r"\\(?:x([0-9A-Fa-f]{2})|U(000[0-9A-Fa-f]{5})|.)")
_HASHTAGS = re.compile(r"#[^\s#,]++(?: +#[^\s#,]++)++")
_NULL = ("null", "~")
_NOT_TEXT = frozenset({"true", "false", "yes", "no", "on", "off", "y", "n", "null"})


class _Span:
    """A key and the lines that hold its value."""

    def __init__(self, key: str, start: int, head: str, first: str) -> None:
        self.key, self.start, self.end = key, start, start + 1
        self.head = head
        """The line up to its value."""
        self.indent = len(head) - len(head.lstrip())
        self.first = "" if first.startswith("# ") else first
        self.more: list[str] = []

    def takes(self, line: str, adjacent: bool) -> bool:
        """Whether the line goes on with this value, rather than starting another key."""
        if len(line) - len(line.lstrip()) > self.indent:
            return bool(self.first or self.more) or not _KEY.match(line)
        if _ITEM.match(line):
            return not self.first
        return adjacent and not _KEY.match(line) and not line.lstrip().startswith("#")

    def value(self) -> Value:
        if _BLOCK_SCALAR.fullmatch(self.first):
            lines = [line.strip() for line in self.more]
            return ("\n" if self.first[0] == "|" else " ").join(lines).strip()
        lines = [line for line in self.more if line.strip() and not line.lstrip().startswith("# ")]
        if not self.first and lines and _ITEM.match(lines[0]):
            return [word(_unquote(_ITEM.sub("", line, count=1).strip())) for line in lines]
        return _unquote(" ".join(line.strip() for line in (self.first, *lines)).strip())


def _spans(lines: list[str]) -> list[_Span]:
    spans: list[_Span] = []
    parents: list[_Span] = []
    for number, raw in enumerate(lines):
        line = raw.rstrip()
        if CONFLICT_MARKER.match(line):
            raise Refusal("file.merge-conflict", line=number)
        if not line:
            continue
        if spans and (last := spans[-1]).takes(line, last.end == number):
            last.more += [earlier.rstrip() for earlier in lines[last.end : number + 1]]
            last.end = number + 1
        elif key := _KEY.match(line):
            while parents and parents[-1].indent >= len(key[1]):
                parents.pop()
            name = (f"{parents[-1].key}." if parents else "") + key[2].lower()
            spans.append(_Span(name[:200], number, key[0], line[key.end() :]))
            parents.append(spans[-1])
    return spans


def _unquote(text: str) -> str:
    if not text.startswith(('"', "'")) or not (match := _WHOLLY_QUOTED.fullmatch(text)):
        return text
    quoted = match[1]
    if quoted[0] == "'":
        return quoted[1:-1].replace("''", "'")
    if "\\" in quoted:
        try:
            return str(json.loads(_YAML_ESCAPE.sub(_as_json, quoted), strict=False))
        except ValueError:  # backslashes that were meant as such, as in a Windows path
            return quoted[1:-1].replace('\\"', '"')
    return quoted[1:-1]


def _as_json(escape: re.Match[str]) -> str:
    """YAML libraries spell é and emoji with escapes that JSON lacks."""
    digits = escape[1] or escape[2]
    return json.dumps(chr(int(digits, 16)))[1:-1] if digits else escape[0]


class AsWritten(BaseHandler):
    """Gives python-frontmatter every value as text."""

    FM_BOUNDARY = _OPENING

    def split(self, text: str) -> tuple[str, str]:
        opening = _OPENING.match(text)
        if opening is None:
            return "", text.removeprefix("\ufeff")
        closing = _CLOSING.search(text, opening.end())
        if closing is None:
            raise Refusal("front-matter.unclosed")
        return text[opening.end() : closing.start()], text[closing.end() :]

    def load(self, fm: str) -> dict[str, Any]:
        nested = _METADATA.search(fm) if "\n  " in fm else None
        flat = fm[: nested.start()] if nested else fm
        simple = _SIMPLE_LINE.findall(flat)
        if len(simple) == flat.count("\n"):  # nearly every file, and several times quicker
            if nested:
                simple.append(("metadata", ""))
                simple += [f"metadata.{line[2:]}".split(": ", 1) for line in split_lines(nested[1])]
            return {key.lower(): _unquote(value.rstrip()) for key, value in simple}
        return {span.key: span.value() for span in _spans(fm.split("\n"))}


_HANDLER = AsWritten()


def has_front_matter(text: str) -> bool:
    return _HANDLER.detect(text)


def read(text: str, path: str) -> tuple[Values, str]:
    """The values, and the body trimmed and with LF line ends. Raises `Refusal`."""
    try:
        values, body = frontmatter.parse(text, handler=_HANDLER)
    except Refusal as refusal:
        opening = _OPENING.match(text)
        above = opening[0].count("\n") if opening else 0
        line = above + refusal.reason.params.get("line", -1) + 1
        raise Refusal(refusal.reason.code, path=path, line=max(line, 1)) from None
    return cast("Values", values), body


def text_of(value: Value | None) -> str:
    return ", ".join(value) if isinstance(value, list) else value or ""


def optional(value: Value | None) -> str | None:
    """A word, or None where it is missing or YAML's null."""
    text = word(value)
    return text if text and text not in _NULL else None


def word(value: Value | None) -> str:
    """A value that can't itself hold a `#`, less any comment after it."""
    text = text_of(value)
    return _COMMENT.sub("", text).rstrip() if "#" in text else text


def items(value: Value | None) -> list[str]:
    """A list, whether it is written as JSON, in YAML's styles or with bare commas."""
    if not isinstance(value, str):
        return [item for item in value or () if item]
    if value == "[]" or value in _NULL:
        return []
    if _HASHTAGS.fullmatch(value):
        return value.split()
    if value.startswith('["') and value.endswith('"]') and "\\" not in value:
        plain = value[2:-2].split('", "')
        if value.count('"') == 2 * len(plain):
            return [item for item in plain if item]
    inner = value[1:].rpartition("]")[0] or value[1:] if value[:1] == "[" else word(value)
    found: list[str] = []
    for item in map(str.strip, _LIST_ITEM.findall(inner)):
        found += [_unquote(item)] if item.startswith(('"', "'")) else split_list(item)
    return [item for item in found if item and item != "]"]


def quote(value: str | list[str] | tuple[str, ...]) -> str:
    """JSON, which YAML parsers read too."""
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029\ufeff]", lambda c: f"\\u{ord(c[0]):04x}", text)


def scalar(text: str) -> str:
    """The text bare where every YAML parser would read it back, and otherwise quoted."""
    plain = _PLAIN.fullmatch(text) and text.isprintable() and text.lower() not in _NOT_TEXT
    return text if plain else quote(text)


class Document:
    """A file that `read` accepts. Whatever isn't set stays byte for byte."""

    def __init__(self, text: str) -> None:
        self._end = line_end(text)
        opening = _OPENING.match(text)
        closing = opening and _CLOSING.search(text, opening.end())
        if opening and closing:
            self._opening, self._closing = opening[0], closing[0]
            self._lines = split_lines(text[opening.end() : closing.start()])
            self._body = text[closing.end() :]
        else:
            self._body = text.removeprefix("\ufeff")
            self._opening, self._closing, self._lines = text[: -len(self._body) or None], "", []

    def __str__(self) -> str:
        return "".join((self._opening, *self._lines, self._closing, self._body))

    @property
    def block(self) -> str:
        """The front matter between its two rules."""
        return "".join(self._lines)

    def written(self) -> dict[str, str]:
        """Each key's own lines."""
        return {s.key: "".join(self._lines[s.start : s.end]) for s in _spans(self._lines)}

    def set(self, key: str, written: str | None) -> None:
        """Give a key, such as `metadata.type`, a value as it is to be written. None removes it."""
        spans = _spans(self._lines)
        own = [span for span in spans if span.key == key.lower()]
        if written is None:
            for span in reversed(own):
                del self._lines[span.start : span.end]
        elif own:
            span = own[-1]
            old = self._lines[span.start]
            head = span.head if span.head.endswith(" ") else span.head.rstrip() + " "
            self._lines[span.start : span.end] = [head + written + line_end(old)]
        else:
            self._add(key, written, spans)

    def set_body(self, body: str) -> None:
        old = self._body
        if old.strip():
            start, stop = len(old) - len(old.lstrip()), len(old.rstrip())
            self._body = old[:start] + splice(old[start:stop], body, self._end) + old[stop:]
        elif body:
            gap = self._end if self._closing else ""
            self._closing += self._end if self._closing and self._closing[-1] != "\n" else ""
            self._body = gap + body.replace("\n", self._end) + self._end

    def _add(self, key: str, written: str, spans: list[_Span]) -> None:
        end = self._end
        if not self._closing:
            self._opening += f"---{end}"
            self._closing, self._body = f"---{end}", end + self._body
        parent, _, name = key.rpartition(".")
        family = [s for s in spans if parent and f"{s.key}.".startswith(f"{parent.lower()}.")]
        if family:
            indent = family[1].indent if len(family) > 1 else family[0].indent + 2
            self._lines.insert(family[-1].end, f"{' ' * indent}{name}: {written}{end}")
        elif parent:
            self._lines += [f"{parent}:{end}", f"  {name}: {written}{end}"]
        else:
            indent = spans[0].indent if spans else 0
            self._lines.append(f"{' ' * indent}{name}: {written}{end}")
