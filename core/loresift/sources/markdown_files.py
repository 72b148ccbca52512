"""What the formats with one Markdown file for each entry ask of such a file."""

from loresift.reason import Problem, Refusal
from loresift.storage import files

_READ_BUT_NOT_PARSED = (
    "front-matter.",
    "file.merge-conflict",
    "file.not-utf8",
    "file.cr-line-ends",
    "file.wrong-extension",
)


def is_markdown(name: str) -> bool:
    """Also as editors name a file on saving it, so that it is reported and not passed over."""
    return name.lower().endswith((".md", ".markdown", ".md.txt"))


def markdown_text(data: bytes, path: str) -> str:
    if not path.endswith(".md"):
        raise Refusal("file.wrong-extension", path=path)
    if b"\r" in data and b"\n" not in data:
        raise Refusal("file.cr-line-ends", path=path)
    return files.decode(data, path)


def was_read(problem: Problem, own_codes: str) -> bool:
    """The file is ours to read, and only failed to parse. `own_codes` is a format's prefix."""
    return problem.reason.code.startswith((*_READ_BUT_NOT_PARSED, own_codes))
