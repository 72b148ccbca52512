"""The rows and pages of Memories that are not entries: groups and unreadable files."""

from collections import Counter
from collections.abc import Iterator, Sequence

from loresift.project import Project
from loresift.reason import Problem
from loresift.stores.store import Store
from loresift_tui.i18n import _, counted, ngettext
from loresift_tui.keys import key_for
from loresift_tui.labels import folder_label
from loresift_tui.marks import GLYPHS, MEANINGS
from loresift_tui.safe_text import one_line
from loresift_tui.text.spans import BLANK, Line, Para, para, spread
from loresift_tui.views.arrangement import Group
from loresift_tui.views.entry_row import mark_span
from loresift_tui.wording import say, say_problem
from loresift_tui.wording.amounts import share, short_age


def group_row(group: Group, folded: bool, width: int, now: int) -> Line:
    ink = "bad strong" if group.problems else "muted strong" if group.depth else "heading"
    sign = " " * group.depth + ("▸ " if folded else "▾ ")
    count = f" {len(group.problems or group.entries):,}"
    right: Line = [(short_age(group.changed, now), "faint")] if group.changed else ()
    if group.store and group.entries:
        chosen = group.store.selection()
        right = [(share(chosen.used, chosen.budget, chosen.unit), "faint")]
    return spread([(sign, "faint"), (group.label, ink), (count, "faint")], right, width)


def problem_row(problem: Problem, width: int) -> Line:
    return spread([("✗ ", "bad"), (folder_label(problem.path), "")], (), width)


def problem_page(problems: Sequence[Problem]) -> Iterator[Para]:
    for problem in problems:
        yield Para([(say_problem(problem), "")], [("✗ ", "bad")])
        yield BLANK
    advice = _("A file that can't be read is left untouched. Mend it, and it shows here at once.")
    yield para(advice, "muted")


def group_page(project: Project, group: Group) -> Iterator[Para]:
    if group.problems:
        yield from problem_page(group.problems)
        return
    count = len(group.entries)
    yield para(group.label, "strong")
    yield para(ngettext("{count:,} entry", "{count:,} entries", count).format(count=count), "muted")
    yield BLANK
    selections = {store.key: store.selection() for store in project.candidates.values()}
    marks = Counter(selections[entry.store].marks.get(entry.id, "none") for entry in group.entries)
    for mark in filter(marks.get, GLYPHS):
        yield Para([(counted(marks[mark], _(MEANINGS[mark])), "")], [mark_span(mark)])
    for store in (part.store for part in (group, *group.parts) if part.store):
        yield BLANK
        yield from store_facts(store)


def store_facts(store: Store) -> Iterator[Para]:
    chosen = store.selection()
    used = share(chosen.used, chosen.budget, chosen.unit)
    yield Para([(one_line(store.name) + " ", "heading"), (used, "muted")])
    yield para(one_line(str(store.source.path)), "faint")
    yield from (para(say(note), "muted") for note in chosen.notes)


def nothing_here(project: Project) -> list[Para]:
    if project.scope == "all":
        why = _("No agent on this machine remembers any project yet.")
    elif project.stores:
        why = _("This project's memory is empty.")
    else:
        why = _("No agent has kept a memory of {path} yet.").format(
            path=one_line(str(project.root))
        )
    keys = (
        ("entry.new", _("writes the first one")),
        ("projects", _("switches between this project and all")),
    )
    return [
        para(why),
        BLANK,
        *(Para([(does, "muted")], [(key_for(id) + " ", "key")]) for id, does in keys),
    ]
