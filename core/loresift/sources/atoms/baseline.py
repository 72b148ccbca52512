"""The block that starts a session. The words are ours; each part costs what the plugin's does."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import Struct

from loresift.sources.atoms.checkout import Checkout, freshness
from loresift.sources.atoms.state import Stored, main_text
from loresift.sources.sanitize import FRAME_CLOSE, FRAME_OPEN, sanitize
from loresift.sources.workspace import Baseline, Part
from loresift.units import utf16_size

_HEADER = "Where this project stands, from its memory. It may be out of date: check the code."
_FULL_TIER_PARTS = ("next", "blockers", "decisions", "documents")
_UNNAMED = 10
_LISTED = (
    # name, our label, the length of the plugin's, how many items it shows, their second member
    ("invariants", "Invariants:", 39, 8, None),
    ("next", "Next steps:", 11, 6, "why"),
    ("blockers", "Blockers:", 9, 6, None),
    ("decisions", "Decisions:", 43, 6, "ref"),
)
_MOST_DOCUMENTS = 60
_DRIFT = {
    "state.no-repository": (74, "There is no repository to check it against."),
    "state.detached": (20, "HEAD is detached at {head}."),
    "state.no-commit": (24, "The repository has no commit yet."),
    "state.unstamped": (50, "It names no commit."),
    "state.other-branch": (25, "It was written on {then}; the branch is now {now}."),
    "state.advanced": (23, "{branch} has moved from {then} to {now} since."),
}
"""By the cause of staleness: the length of the plugin's label, and our sentence."""


class Piece(Struct, frozen=True):
    name: str
    text: str
    length: int
    """Of the plugin's text."""

    @property
    def cost(self) -> int:
        return math.ceil((self.length + 1) / 4)


def pieces(
    name: str, state: Stored, checkout: Checkout | None, documents: Sequence[Mapping[str, Any]]
) -> Iterator[Piece]:
    """In order of priority, less the empty ones."""
    yield _identity(name, state, checkout)
    if task := state["task"]:
        yield _task(task)
    for section, label, length, most, detail in _LISTED:
        if items := state[section]:
            rows = [
                _row(main_text(section, item), item.get(detail) if detail else None)
                for item in items[:most]
            ]
            yield _list(section, label, length, rows, len(items))
    if current := [d for d in documents if d.get("status") in ("current", "accepted")]:
        rows = list(map(_document, current[:_MOST_DOCUMENTS]))
        length = 59 + _size(len(current))
        yield _list("documents", "Documents in force:", length, rows, len(current))
    if (progress := state["progress"]) and progress["summary"]:
        yield _progress(progress)


def fit(
    all_pieces: Sequence[Piece], brief: int, full: int, room: int | None, served: bool
) -> Baseline:
    """Try the `full` budget; if that keeps nothing beyond the bare facts, the `brief` one."""
    tier, budget, kept = "L1", full, _within(all_pieces, full)
    if not any(name in kept for name in _FULL_TIER_PARTS):
        tier, budget, kept = "L0", brief, _within(all_pieces, brief)
    texts = {piece.name: sanitize(piece.text) if served else piece.text for piece in all_pieces}
    while room is not None and kept and utf16_size(_render(texts, kept, served)) > room:
        kept.pop()
    text = _render(texts, kept, served) if kept else ""
    parts = tuple(Part(p.name, texts[p.name], p.cost, p.name in kept) for p in all_pieces)
    return Baseline(text, tier, parts, sum(part.cost for part in parts if part.kept), budget)


def _within(all_pieces: Sequence[Piece], budget: int) -> list[str]:
    kept: list[str] = []
    for piece in all_pieces:
        if piece.cost <= budget or not kept:
            kept.append(piece.name)
            budget -= piece.cost
    return kept


def _render(texts: Mapping[str, str], kept: Sequence[str], served: bool) -> str:
    lines = [_HEADER, *(texts[name] for name in kept)]
    if dropped := [name for name in texts if name not in kept]:
        lines.append(f"Left out for lack of room: {', '.join(dropped)}.")
    return "\n".join([FRAME_OPEN, *lines, FRAME_CLOSE] if served else lines)


def _identity(name: str, state: Stored, checkout: Checkout | None) -> Piece:
    fresh = freshness(state["git"], checkout)
    length, place = _size(name, state["rev"], fresh.verdict), ""
    if checkout is None:
        length += 101
    else:
        length += 54 + sum(_size(word) or _UNNAMED for word in (checkout.branch, checkout.head))
        length += 8 * bool(checkout.dirty)
        place = f", on {checkout.branch or 'no branch'} at {checkout.head or 'no commit'}"
        place += ", with uncommitted changes" * bool(checkout.dirty)
    text = f"Project {name}{place}. State revision {state['rev']}: {fresh.verdict}."
    if drift := _DRIFT.get(fresh.reason.code):
        length += 7 + drift[0] + _size(*fresh.reason.params.values())
        text += " " + drift[1].format(**fresh.reason.params)
    return Piece("identity", text, length)


def _task(task: Stored) -> Piece:
    length = 16 + (_size(task["title"]) or _UNNAMED) + _size(task["status"])
    details = [task["status"]]
    for member, label in (("id", 6), ("phase", 9)):
        if task[member]:
            length += label + _size(task[member])
            details.append(f"{member} {task[member]}")
    return Piece("task", f"Task: {task['title'] or 'untitled'} ({', '.join(details)})", length)


def _progress(progress: Stored) -> Piece:
    summary, by, at = progress["summary"], progress["verifiedBy"], progress["lastVerifiedAt"]
    if not by:
        return Piece("progress", f"Progress, unverified: {summary}", 29 + _size(summary))
    length = 25 + _size(by, summary) + (4 + _size(at) if at else 0)
    return Piece("progress", f"Progress ({by}{f', {at}' if at else ''}): {summary}", length)


def _row(text: str, detail: str | None) -> tuple[str, int]:
    if detail:
        return f"- {text} ({detail})", 6 + _size(text, detail)
    return f"- {text}", 3 + _size(text)


def _document(document: Mapping[str, Any]) -> tuple[str, int]:
    path, title, status, kind = map(document.get, ("path", "title", "status", "kind"))
    return f"- {path}: {title} ({kind}, {status})", 10 + _size(path, title, status, kind)


def _list(name: str, label: str, length: int, rows: list[tuple[str, int]], total: int) -> Piece:
    if left_out := total - len(rows):
        rows = [*rows, (f"- and {left_out} more", 30 + _size(left_out))]
    text = "\n".join([label, *(row for row, _ in rows)])
    return Piece(name, text, length + sum(size for _, size in rows))


def _size(*values: object) -> int:
    return sum(utf16_size(str(value)) for value in values if value is not None)
