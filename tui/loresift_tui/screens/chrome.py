"""What the main screen's top line and status line say, at any width."""

from collections.abc import Mapping

from loresift_tui.i18n import _
from loresift_tui.keys import key_for
from loresift_tui.labels import project_label, store_label
from loresift_tui.session import Session
from loresift_tui.text.spans import Line, Span, fit, spread, width_of
from loresift_tui.views import TABS
from loresift_tui.widgets.bars import Item, gauge, width_of_items
from loresift_tui.wording.amounts import share

_LEAST_NAME = 8


def tab_line(session: Session, current: str, counts: Mapping[str, int], width: int) -> list[Item]:
    project = session.project
    tabs = [tab for tab in TABS if tab.name == current or tab.is_offered(project)]
    # From the right, tabs give up their words until the line fits.
    for worded in range(len(tabs), -1, -1):
        items = []
        for position, tab in enumerate(tabs):
            line: list[Span] = [(" " + key_for(f"view.{tab.name}"), "faint")]
            if position < worded or tab.name == current:
                line.append((" " + _(tab.title), "muted"))
            if count := counts.get(tab.name):
                line.append((f" {count:,}" if len(line) > 1 else "!", "warn"))
            line.append((" ", ""))
            if tab.name == current:
                line = [(text, "tab") for text, _ink in line]
            items.append(Item(line, f"view({tab.name!r})"))
        if (room := width - width_of_items(items)) >= _LEAST_NAME:
            break
    name: Line = [(project_label(project), "strong")]
    if room >= width_of(name) + len("loresift    "):
        name = [("loresift  ", "accent strong"), *name]
    return [Item([*fit(name, room - 1), (" " * min(max(room - width_of(name), 1), 3), "")]), *items]


def status_line(session: Session, width: int) -> list[Item]:
    message = _message(session, width)
    budgets = (_budget(session, bar) for bar in (24, 16, 8, 0))
    budget = next((b for b in budgets if width_of(b) + width_of(message) + 2 <= width), None)
    line = spread(budget, message, width) if budget else message
    return [Item(line, "view('context')" if budget else "")]


def _message(session: Session, width: int) -> Line:
    if session.progress:
        label, done, total = session.progress
        counted = [(" ", ""), *gauge(done, total, 10), (f" {done:,}/{total:,}", "muted")]
        return [(label + "…", "accent"), *(counted if total else ())]
    undo = [(" · ", "faint"), (key_for("undo"), "key"), (" " + _("undo"), "muted")]
    undo *= session.can_undo
    room, wordings = width - width_of(undo), [[(text, "")] for text in session.wordings]
    fitting = (wording for wording in wordings if width_of(wording) <= room)
    return [*fit(next(fitting, wordings[-1]), room), *undo]


def _budget(session: Session, bar: int) -> Line:
    store, project = session.store, session.project
    if store is None or not store.snapshot.exists or store.snapshot.unreadable:
        return ()
    chosen = store.selection()
    name = store_label(project, store) if len(project.stores) > 1 else _("context")
    figures = ("" if chosen.exact else "≈ ") + share(chosen.used, chosen.budget, chosen.unit)
    drawn = [*gauge(chosen.used, chosen.budget, bar), (" ", "")] if bar else []
    return [(name + " ", "muted"), *drawn, (figures, "muted")]
