"""Reads the statements out of a compaction summary, with no model."""

import re
from collections.abc import Iterator

from msgspec import Struct

MAX_STATEMENTS = 80
_MAX_LENGTH = 1_440
_MAX_FILES = 8

_SECTIONS = {
    "^primary request and intent$|目标|意图|请求$": ("task", 4),
    "^(pending (jobs|tasks)|current work|(optional )?next step)$|待办|当前工作|下一步": ("task", 2),
    "^key technical concepts$|技术|概念|决策": ("fact", 2),
    "^files and code( sections)?$|文件": ("file", 2),
    "^errors and fixes$|错误|修复|教训": ("pitfall", 2),
    "^critical context$|上下文|背景|约束|规则": ("fact", 4),
}
"""The default kind and weight under the hosts' headings, which models translate freely."""


def _cue(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{english})\b|{chinese}", re.I | re.A)


_CUES = {
    "constraint": _cue(
        r"must|never|do not|don['’]?t|forbidden|prohibited|not allowed|required|shall"
        r"|(?:^|(?<=[.;:] ))(?:only|always)",
        "必须|务必|禁止|严禁|不得(?!不)|不要|不允许|不许|不准(?!确)|切勿|绝不|一律|只能|只允许",
    ),
    "preference": _cue(
        "prefers?|preference|would rather|instead of|favou?r",
        "偏好|更喜欢|倾向|优先使用|优先用|而不是",
    ),
    "pitfall": _cue(
        "error|failed|failure|bug|pitfall|trap|breaks?|broken|regression|does not work"
        "|doesn['’]t work",
        "报错|错误|失败|崩溃|踩坑|陷阱|缺陷|不生效|不起作用",
    ),
    "decision": _cue(
        "decided|decision|chose|chosen|agreed|settled on|we will use|opted",
        "决定|(?<!不)确定(?:使用|采用)|选用|选定|商定|约定|改用",
    ),
    "question": _cue(
        "open question|unclear|unknown|tbd|to be decided|unresolved",
        "待定|待确认|尚未确定|不确定|不清楚|悬而未决",
    ),
}

_HEADING = re.compile(r"^##\s+(.*)", re.M)
_NUMBERED_HEADING = re.compile(r"(\d+\.\s.{1,60}[:：]\**)\s*$")
_DECORATION = re.compile(r"^\d+[.、)]\s*|[*:：]")
_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+(.*)")
_FENCE = ("```", "~~~")
_NOTHING = re.compile(
    r"(?:[(（]?(?:none|n/a|nothing|-|无|暂无)[)）]?[.。]?$"
    r"|(?:current runtime context|this is an automatically generated checkpoint"
    r"|recalled project memory|project memory for|this block is durable project memory"
    r"|you are the team lead named|the available skill catalog changed"
    r"|the following (?:tools|skills) are available)\b"
    r"|instructions from:\s|</?compacted-summary)",
    re.I,
)
_PATH = re.compile(r"(?<![\w.@:/\\-])(?:[\w.@-]++[/\\])++[\w.@-]*\.[a-z0-9]{1,8}\b", re.I | re.A)


class Statement(Struct, frozen=True):
    text: str
    kind: str
    weight: int
    files: tuple[str, ...]
    """The relative paths that it names."""
    lasting: bool
    """False for work in progress, open questions and remarks on a file."""


def statements(summary: str) -> list[Statement]:
    """The bullets of the known sections. A wrapped sentence keeps its tail; code is left out."""
    found: dict[str, Statement] = {}
    for (default, weight), lines in _bullets(summary):
        text = " ".join(" ".join(lines).split())
        # One that ends in a colon only introduces the next ones.
        if 0 < len(text) <= _MAX_LENGTH and text[-1] not in ":：" and not _NOTHING.match(text):
            kind = next((kind for kind, cue in _CUES.items() if cue.search(text)), default)
            lasting = kind not in ("task", "question", "file") and (default, weight) != ("task", 2)
            paths = dict.fromkeys(path.replace("\\", "/") for path in _PATH.findall(text))
            statement = Statement(
                text, "fact" if kind == "file" else kind, weight, (*paths,)[:_MAX_FILES], lasting
            )
            found.setdefault(text.casefold(), statement)
    return list(found.values())


def _bullets(summary: str) -> Iterator[tuple[tuple[str, int], list[str]]]:
    section, fenced = None, False
    lines: list[str] = []
    # Claude Code's summary follows the model's notes to itself.
    summary = summary.removeprefix("\ufeff").rpartition("</analysis>")[2]
    headings = _HEADING if _HEADING.search(summary) else _NUMBERED_HEADING
    for line in (*summary.splitlines(), ""):
        bullet, heading = _BULLET.match(line), headings.match(line)
        content = bullet[1] if bullet else line.strip()
        fence = content.startswith(_FENCE)
        if lines and content and line[0].isspace() and not (bullet or fence):
            lines.append(content)
            continue
        if section and lines:
            yield section, lines
        lines = []
        if fence:
            fenced ^= content.count(content[:3]) == 1
        elif heading and not fenced:
            title = _DECORATION.sub("", heading[1]).strip().lower()
            section = next((_SECTIONS[cue] for cue in _SECTIONS if re.search(cue, title)), None)
        elif bullet and not fenced:
            lines = [content]
