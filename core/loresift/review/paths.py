"""The repository paths that an entry names."""

import posixpath
import re
from collections.abc import Mapping

from loresift.entry import Entry
from loresift.stores.refs import plain_path

_STARTS = r"(?<![\w./\\~@$%:*{}<>\]-])"
_ENDS = r"(?![\w/*{<-]|\.\w)"
_FILE = re.compile(rf"{_STARTS}(?:[\w.-]+/)+[\w.-]*\w\.[A-Za-z]\w{{0,7}}{_ENDS}", re.ASCII)
_PLACEHOLDER = re.compile(r"(?i)\b(?:foo|bar|baz|x{3,}|n{3,}|yyyy|path/to|your|my)(?![a-z])|\.\.")
_SENTENCE_END = re.compile(r"[。；！？\n]|[.;!?]\s")
_ABSENT_ON_PURPOSE = re.compile(
    r"(?i)\b(?:remov|delet|renam|moved|replaced|dropp|gone|no longer|used to|former|old\b|was\b"
    r"|never (?:add|creat)|(?:re)?creat|generat|writes?\b|written|output|emit|will\b|plan|todo"
    r"|e\.g|example|such as|ignored|untracked|missing|absent|instead of|upstream|other repo)"
    r"|删|移除|废弃|改名|更名|不再|不存在|原来|原先|以前|旧|生成|新建|创建|输出|写到|写入|计划|例如|比如"
)


def ref_paths(entry: Entry) -> tuple[str, ...]:
    """Its refs that are plain paths inside the repository, without line numbers."""
    paths = (
        plain_path(ref)
        for ref in entry.refs
        # An extractor may have cut this one out of an absolute path or an address in the text.
        if f"/{ref}" not in entry.body.replace("\\", "/").replace("./", "")
    )
    return tuple(dict.fromkeys(filter(None, paths)))


def text_paths(text: str) -> tuple[str, ...]:
    """The files that the text speaks of as being there."""
    if "/" not in text:
        return ()
    return tuple(
        dict.fromkeys(
            posixpath.normpath(path)
            for sentence in _SENTENCE_END.split(text)
            if (paths := _FILE.findall(sentence))
            and not _ABSENT_ON_PURPOSE.search(_FILE.sub("", sentence))
            for path in paths
            if not _PLACEHOLDER.search(path)
        )
    )


def with_paths_renamed(text: str, renames: Mapping[str, str]) -> str:
    old = "|".join(map(re.escape, sorted(renames, key=len, reverse=True)))
    pattern = re.compile(rf"{_STARTS}(\./)?({old})(?=/?{_ENDS})", re.ASCII)
    return pattern.sub(lambda match: (match[1] or "") + renames[match[2]], text)
