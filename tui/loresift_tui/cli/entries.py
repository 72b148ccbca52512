"""Entries as rows of a table."""

from collections.abc import Sequence

from loresift.entry import ACTIVE, Entry
from loresift.project import Project
from loresift.selection import Injection
from loresift.units import iso
from loresift_tui.cli.output import on_terminal
from loresift_tui.cli.table import Span, print_lines, print_table
from loresift_tui.i18n import _
from loresift_tui.labels import store_label
from loresift_tui.marks import GLYPHS
from loresift_tui.safe_text import shown_label
lazy from loresift_tui.wording import name_of
lazy from loresift_tui.wording.amounts import short_age

MARK_STYLES: dict[Injection, str] = {
    "full": "green",
    "partial": "yellow",
    "on-demand": "cyan",
    "none": "dim",
}


def print_entries(project: Project, entries: Sequence[Entry], scores: Sequence[float] = ()) -> None:
    """In a pipe the columns are fixed: id, store, injection, status, updated, title."""
    selections = {key: project.store(key).selection() for key in {e.store for e in entries}}
    marks = [selections[entry.store].mark(entry) for entry in entries]
    stores = {key: store_label(project, project.store(key)) for key in selections}
    if on_terminal():
        _print_for_people(project, entries, marks, stores, scores)
        return
    print_table(
        (),
        (
            (
                entry.id,
                stores[entry.store],
                mark,
                entry.status,
                iso(entry.updated)[:10],
                entry.label,
            )
            for entry, mark in zip(entries, marks, strict=True)
        ),
    )


def _print_for_people(
    project: Project,
    entries: Sequence[Entry],
    marks: Sequence[Injection],
    stores: dict[str, str],
    scores: Sequence[float],
) -> None:
    now, several = project.env.clock(), len(project.stores) > 1
    rows: list[list[Span]] = []
    for position, (entry, mark) in enumerate(zip(entries, marks, strict=True)):
        badges = ["pinned"] * entry.pinned + [entry.status] * (entry.status != ACTIVE)
        badges += ["auto"] * (entry.origin == "auto")
        rows.append(
            [
                (GLYPHS[mark], MARK_STYLES[mark]),
                (entry.id, "cyan"),
                shown_label(entry),
                (" ".join(map(name_of, badges)), "dim"),
                (stores[entry.store] if several else "", "dim"),
                (short_age(entry.updated, now), "dim"),
                (f"{scores[position]:.1f}" if scores else "", "dim"),
            ]
        )
    print_table(("", _("id"), _("title"), "", _("store"), _("age"), _("score")), rows, cut=2)
    words = (_("sent whole"), _("sent in part"), _("sent on demand"), _("not sent"))
    legend = [
        f"{GLYPHS[mark]} {marks.count(mark):,} {word}"
        for mark, word in zip(GLYPHS, words, strict=True)
        if mark in marks
    ]
    if legend:
        print_lines([[("   ".join(legend), "dim")]])
