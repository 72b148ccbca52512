"""What a step did, in one line."""

import os
from collections.abc import Sequence

lazy from rich.cells import cell_len, set_cell_size

from loresift.change import Outcome, Step
from loresift.selection import Move
from loresift_tui.i18n import N_, _, enumeration, ngettext
from loresift_tui.safe_text import shown_line
from loresift_tui.wording import name_of

_DONE = {
    "add": N_("Added {what}"),
    "update": N_("Saved {what}"),
    "forget": N_("Forgot {what}"),
    "supersede": N_("Wrote the successor {what}"),
    "pin": N_("Pinned {what}"),
    "unpin": N_("Unpinned {what}"),
    "retire": N_("Retired {what}"),
    "restore": N_("Restored {what}"),
    "promote": N_("Brought up {what}"),
    "tag": N_("Tagged {what}"),
    "import": N_("Imported {what}"),
    "extract": N_("Moved {what} into a topic file"),
    "review": N_("Reviewed {what}"),
    "merge": N_("Merged {what}"),
    "keep": N_("Kept as it is"),
    "fix": N_("Fixed {what}"),
    "set": N_("Changed {what}"),
    "state": N_("Changed the project state"),
    "handoff": N_("Handed off"),
    "propose": N_("Proposed {what}"),
    "redact": N_("Erased a secret"),
}


def quoted(label: str, width: int = 28) -> str:
    """At most `width` cells between the marks."""
    line = shown_line(label)
    kept = line[: width - 1] if len(line) > width else line
    if not line.isascii():
        kept = set_cell_size(line, width - 1) if cell_len(line) > width else line
    return "“" + (line if kept == line else kept.rstrip() + "…") + "”"


def say_step(step: Step, width: int = 28) -> str:
    """`Forgot 3 entries`, `Undid: Pinned “Prices are whole cents”`"""
    if (count := _count(step)) > 1:
        what = ngettext("{count:,} entry", "{count:,} entries", count).format(count=count)
    elif step.count:
        what = quoted(step.subject, width)
    else:
        what = name_of(os.path.basename(step.subject))
    template = _(_DONE[step.label]) if step.label in _DONE else _("{action}: {what}")
    done = template.format(what=what, action=name_of(step.label).capitalize())
    if step.action == "do":
        return done
    return (_("Undid: {step}") if step.action == "undo" else _("Redid: {step}")).format(step=done)


def _count(step: Step) -> int:
    """Without those that changed along: the entry replaced, or the old id of a reworded one."""
    return min(step.count, step.targets)


def say_moves(moves: Sequence[Move], subject: str = "") -> list[str]:
    """What entered and left the context. An entry labelled `subject` has just been named."""
    # An entry that waits for a request is not in the context, before or after.
    moves = [move for move in moves if {move.before, move.after} != {"none", "on-demand"}]
    gained = [move for move in moves if move.gained]
    left = [move for move in moves if not move.gained and move.after != "partial"]
    cut = [move for move in moves if not move.gained and move.after == "partial"]
    parts = []
    for group, itself, one, many in (
        (
            gained,
            N_("it now reaches the agent"),
            N_("{name} now reaches the agent"),
            N_("{count:,} more now reach the agent"),
        ),
        (
            left,
            N_("it left the context"),
            N_("{name} left the context"),
            N_("{count:,} left the context"),
        ),
        (cut, N_("it is cut short"), N_("{name} is cut short"), N_("{count:,} are cut short")),
    ):
        if len(group) > 1:
            parts.append(_(many).format(count=len(group)))
        elif group:
            label = group[0].entry.label
            parts.append(_(itself) if label == subject else _(one).format(name=quoted(label, 20)))
    return parts


def _say_moves_briefly(moves: Sequence[Move], subject: str, width: int) -> str:
    parts = []
    for gained, words in ((True, N_("{what} in")), (False, N_("{what} out"))):
        labels = [move.entry.label for move in moves if move.gained == gained]
        if labels:
            is_named = len(labels) == 1 and labels != [subject]
            what = quoted(labels[0], width) if is_named else f"{len(labels):,}"
            parts.append(_(words).format(what=what))
    return _("context: {moves}").format(moves=enumeration(parts))


def outcome_wordings(outcome: Outcome, done: str = "") -> list[str]:
    """Ever shorter, and each with what entered and left. `done` words the step, if given."""
    if (step := outcome.step) is None:
        return [say_outcome(outcome)]
    subject = step.subject if _count(step) <= 1 else ""
    moves = say_moves(outcome.moves, subject)
    return [" · ".join([done or say_step(step, width), *moves]) for width in (28, 18)] + [
        f"{done or say_step(step, width)} · {_say_moves_briefly(outcome.moves, subject, width)}"
        for width in (20, 14, 8, 4) * bool(moves)
    ]


def say_outcome(outcome: Outcome, width: int = 28) -> str:
    if outcome.step is None:
        return _("Nothing changed")
    subject = outcome.step.subject if _count(outcome.step) <= 1 else ""
    return " · ".join([say_step(outcome.step, width), *say_moves(outcome.moves, subject)])
