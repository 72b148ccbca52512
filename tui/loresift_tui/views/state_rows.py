"""The rows of the State view, and the page about each."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from loresift.sources.workspace import Freshness, Item, Revision, Section, State
from loresift_tui.i18n import _
from loresift_tui.keys import key_for
from loresift_tui.safe_text import one_line, shown_line
from loresift_tui.text.markdown import markdown
from loresift_tui.text.spans import BLANK, Line, Para, Span, fit, para, spread
from loresift_tui.wording import name_of, say, table
from loresift_tui.wording.amounts import short_age
from loresift_tui.wording.state import details, journal_cells, say_handoff, say_revision


@dataclass(frozen=True)
class Place:
    section: Section
    position: int | None = None
    """Of an item in it. None for its heading."""


type Row = State | Place | Revision | Sequence[Revision]
"""The overview, a part, a row of the journal, or the journal's heading."""


@dataclass(frozen=True)
class Sheet:
    """The state as it is on the screen."""

    state: State
    sections: Sequence[Section]
    now: int
    freshness: Freshness | None = None
    """None until git has answered."""

    def rows(self) -> Iterator[Row]:
        yield self.state
        for section in self.sections:
            yield Place(section)
            yield from (Place(section, at) for at in range(len(self.items(section))))
        if self.state.journal:
            yield self.state.journal
            yield from self.state.journal

    def items(self, section: Section) -> Sequence[Item]:
        return self.state.items[section.name]

    def item(self, place: Place) -> Item | None:
        """The heading of a part that holds one item stands for that item."""
        items = self.items(place.section)
        if place.position is not None:
            return items[place.position]
        return items[0] if items and not place.section.many else None

    def paint(self, row: Row, width: int) -> Line:
        match row:
            case State():
                number = _("Revision {number}").format(number=row.revision)
                return spread([(number, "strong")], self._verdict(), width)
            case Place(section, None):
                count = len(self.items(section))
                aside = f" {count:,}" if count and section.many else " -" * (not count)
                return [(name_of(section.name).capitalize(), "heading"), (aside, "faint")]
            case Place(section, int(position)):
                item = self.items(section)[position]
                label = shown_line(_main_text(section, item))[:width]
                others = (value for _name, value in details(section, item, self.now))
                aside = shown_line(next(others, ""))[:width]
                lead = ("• " if section.many else "  ", "faint")
                return fit([lead, (label, ""), (f"  {aside}" * bool(aside), "faint")], width)
            case Revision():
                number, _when, maker, changed = journal_cells(row, self.now)
                when = short_age(row.time, self.now) if row.time else ""
                left = [(f"{number:>3} ", "faint"), (maker + " ", ""), (changed, "muted")]
                return spread(left, [(when, "faint")], width)
        return [(_("Journal"), "heading"), (f" {len(self.state.journal):,}", "faint")]

    def page(self, row: Row) -> Iterator[Para]:
        match row:
            case State():
                return self._overview()
            case Place():
                return self._part(row)
            case Revision():
                return self._revision(row)
        about = _(
            "Which parts changed at each revision. History has the text of changes made here."
        )
        return iter([para(_("Journal"), "strong"), para(about, "muted")])

    def _verdict(self) -> list[Span]:
        if self.freshness is None or self.freshness.verdict == "unknown":
            return []
        verdict = self.freshness.verdict
        return [(name_of(verdict), "good" if verdict == "fresh" else "warn")]

    def _overview(self) -> Iterator[Para]:
        yield para(say_revision(self.state, self.now), "strong")
        if self.freshness:
            signs = {"fresh": ("✓ ", "good"), "unknown": ("? ", "faint")}
            sign = signs.get(self.freshness.verdict, ("! ", "warn strong"))
            yield Para([(say(self.freshness.reason), "")], [sign])
        yield from (BLANK, para(_("Latest handoff"), "heading"))
        handoff = self.state.handoff
        yield para(say_handoff(handoff, self.now) if handoff else _("There is none yet."), "muted")
        if handoff and handoff.summary:
            yield from (BLANK, *markdown(handoff.summary))
        yield BLANK
        yield _offer("state.handoff", _("hands off to the next session"))
        yield _offer("view.context", _("shows what a session is told of this"))

    def _part(self, place: Place) -> Iterator[Para]:
        section, item = place.section, self.item(place)
        yield para(name_of(section.name).capitalize(), "heading")
        if purpose := table("PARTS").get(section.name):
            yield para(_(purpose), "muted")
        yield BLANK
        if item is None:
            yield _offer("state.new", _("adds one") if section.many else _("writes it"))
            return
        yield from markdown(_main_text(section, item))
        yield BLANK
        for name, value in details(section, item, self.now):
            yield Para([(shown_line(value), "")], [(name + " ", "muted")])

    def _revision(self, revision: Revision) -> Iterator[Para]:
        number, when, maker, changed = journal_cells(revision, self.now)
        yield para(_("Revision {number}").format(number=number), "strong")
        yield from (para(f"{maker} · {when}", "muted"), BLANK)
        yield para(_("Changed: {parts}").format(parts=changed))
        if revision.session:
            yield para(_("session {id}").format(id=one_line(revision.session)), "faint")


def identify(row: Row) -> Hashable:
    match row:
        case Place():
            return row.section.name, row.position
        case Revision():
            return row.number
    return type(row)


def not_started() -> list[Para]:
    about = _("It tells each new session the task, how far it has come and what is next.")
    return [
        para(_("This project has no state yet.")),
        para(about, "muted"),
        BLANK,
        _offer("state.new", _("starts it with a task")),
        _offer("state.handoff", _("starts it with a handoff")),
    ]


def _offer(id: str, does: str) -> Para:
    return Para([(does, "muted")], [(key_for(id) + " ", "key")])


def _main_text(section: Section, item: Item) -> str:
    return item.get(section.fields[0].name) or _("(empty)")
