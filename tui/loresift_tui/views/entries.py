"""What can be done to entries, in any view that lists them."""

from collections.abc import Iterator, Sequence

from loresift.change import (
    PIN,
    PROMOTE,
    RESTORE,
    RETIRE,
    UNPIN,
    Act,
    Change,
    Forget,
    Outcome,
    Update,
)
from loresift.entry import Entry
from loresift.fields import split_list
from loresift.selection import Move
from loresift_tui.i18n import N_, _, aside
from loresift_tui.keys import key
from loresift_tui.marks import GLYPHS, MEANINGS
from loresift_tui.safe_text import shown_label
from loresift_tui.session import flow
from loresift_tui.text.spans import BLANK, Para, para
from loresift_tui.views.base import ListView
from loresift_tui.widgets.row_list import RowList
from loresift_tui.wording import name_of, say
lazy from loresift_tui.clipboard import copy, show_for_selecting
lazy from loresift_tui.editing.flows import create, edit, succeed
lazy from loresift_tui.screens.dialogs import Prompt, confirm

_COMMON_VERBS = (PIN, UNPIN, RETIRE, RESTORE, PROMOTE)
_NEED_AN_ENTRY = {"edit", "replace", "pin", "act", "forget", "bring", "tag", "copy", "other_verb"}
_MOST_ASKED = 200


class EntryView[T](ListView[T]):
    BINDINGS = [
        key("e", "edit", N_("Edit"), id="entry.edit", hint=N_("edit")),
        key("n", "new", N_("Write a new entry"), id="entry.new", hint=N_("new"), rank=6),
        key("p", "pin", N_("Pin or unpin"), id="entry.pin", hint=N_("pin")),
        key("d,delete", "forget", N_("Forget"), id="entry.forget", hint=N_("forget")),
        key("b", "bring", N_("Bring into context"), id="entry.bring", hint=N_("bring in"), rank=6),
        key("E", "edit(True)", N_("Edit in your own editor"), id="entry.editor"),
        key("s", f"act({RETIRE!r})", N_("Retire: keep it, but don't send it"), id="entry.retire"),
        key("r", f"act({RESTORE!r})", N_("Restore a retired entry"), id="entry.restore"),
        key("R", "replace", N_("Replace by a successor"), id="entry.replace"),
        key("t", "tag", N_("Add or remove tags"), id="entry.tag"),
        key("y", "copy", N_("Copy the text"), id="entry.copy"),
        key("Y", "copy(True)", N_("Show the text for selecting"), id="entry.select"),
        key("x", "other_verb", N_("Move a note into a file, or import"), id="entry.other"),
    ]

    _offered = True
    """Whether the footer has the keys that need an entry. Asking it on every move is slow."""

    @property
    def entry(self) -> Entry | None:
        """The one under the cursor."""
        row = self.list.current
        return row if isinstance(row, Entry) else None

    def targets(self) -> Sequence[Entry]:
        """The entries that an action applies to."""
        return [self.entry] if self.entry else []

    def has_targets(self) -> bool:
        return self.entry is not None

    def leaving(self, entries: Sequence[Entry]) -> None:
        """These are about to leave their place. The next key must not hit them again."""
        if self.entry in entries[:1]:
            self.list.action_step(1)

    def follow(self, outcome: Outcome) -> None:
        """Keep the cursor on an entry that was just written, perhaps under a new id."""

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action in _NEED_AN_ENTRY:
            return self.has_targets()
        return super().check_action(action, parameters)

    def on_row_list_moved(self, message: RowList.Moved) -> None:
        if self._offered != self.has_targets():
            self.refresh_bindings()

    def refresh_bindings(self) -> None:
        self._offered = self.has_targets()
        super().refresh_bindings()

    @flow()
    async def action_edit(self, external: bool = False) -> None:
        if (entry := self.entry) and (outcome := await edit(self.session, entry, external)):
            self.follow(outcome)

    @flow()
    async def action_new(self) -> None:
        if outcome := await create(self.session):
            self.follow(outcome)

    @flow()
    async def action_replace(self) -> None:
        if (entry := self.entry) and (outcome := await succeed(self.session, entry)):
            self.follow(outcome)

    @flow()
    async def action_forget(self) -> None:
        entries = self.targets()
        self.leaving(entries)
        await self.session.apply([Forget(entry.store, entry.id, entry) for entry in entries])

    def action_pin(self) -> None:
        can_pin = any(PIN in self._verbs(entry) for entry in self.targets())
        can_unpin = any(UNPIN in self._verbs(entry) for entry in self.targets())
        self.action_act(UNPIN if can_unpin and not can_pin else PIN)

    @flow()
    async def action_act(self, verb: str) -> None:
        entries = [entry for entry in self.targets() if verb in self._verbs(entry)]
        if not entries:
            return self.session.say(_("“{verb}” doesn't apply here").format(verb=name_of(verb)))
        if verb == RETIRE or (verb not in _COMMON_VERBS and len(entries) > 1):
            self.leaving(entries)
        outcome = await self.session.apply([Act(entry.store, entry.id, verb) for entry in entries])
        if verb != RETIRE and len(entries) == 1:
            self.follow(outcome)
        return None

    def action_other_verb(self) -> None:
        verbs = (verb for entry in self.targets() for verb in self._verbs(entry))
        if verb := next((verb for verb in verbs if verb not in _COMMON_VERBS), None):
            self.action_act(verb)
        else:
            self.session.say(_("Its format has nothing more to do with this entry"))

    @flow()
    async def action_bring(self) -> None:
        entries, project = self.targets(), self.project
        changes = [Act(e.store, e.id, PROMOTE) for e in entries if PROMOTE in self._verbs(e)]
        if not changes or all(project.injection(entry) == "full" for entry in entries):
            return self.session.say(say(project.explain(entries[0]).reason))
        trial = await self.session.run("write", lambda: project.changes.what_if(changes))
        if trial.refusals and not trial.entries:
            raise trial.refusals[0]
        if await confirm(_("Bring into context"), _consequences(trial), _("bring it in")):
            self.follow(await self.session.apply(changes))
        return None

    @flow()
    async def action_tag(self) -> None:
        entries = [entry for entry in self.targets() if self._takes_tags(entry)]
        if not entries:
            return self.session.say(_("This can't be given tags"))
        advice = _("Tags to add, with commas between. A minus removes one: db, -draft")
        if not (typed := split_list(await Prompt(_("Tags"), advice).ask() or "")):
            return None
        removed = {tag[1:].strip().casefold() for tag in typed if tag.startswith("-")}
        added = [tag for tag in typed if not tag.startswith("-")]
        changes: list[Change] = []
        for entry in entries:
            kept = [tag for tag in entry.tags if tag.casefold() not in removed]
            tags = tuple(dict.fromkeys([*kept, *added]))
            changes.append(Update(entry.store, entry.id, {"tags": tags}, entry))
        await self.session.apply(changes, "tag")
        return None

    @flow()
    async def action_copy(self, by_hand: bool = False) -> None:
        texts = (
            "\n\n".join(dict.fromkeys(filter(None, (e.title, e.body)))) for e in self.targets()
        )
        text = "\n\n---\n\n".join(texts)
        if by_hand:
            show_for_selecting(self, text)
        else:
            await copy(self, text)

    def _takes_tags(self, entry: Entry) -> bool:
        return any(field.name == "tags" for field in self.project.store(entry.store).fields(entry))

    def _verbs(self, entry: Entry) -> Sequence[str]:
        return self.project.store(entry.store).verbs(entry)


def _consequences(trial: Outcome) -> Iterator[Para]:
    for text in dict.fromkeys(map(say, trial.notes)):
        yield para(text, "warn")
    gained = [move for move in trial.moves if move.gained]
    lost = [move for move in trial.moves if not move.gained]
    if gained:
        yield para(_("Comes in"), "good strong")
        yield from map(_move, gained[:_MOST_ASKED])
    else:
        yield para(_("This would not change what the agent is told of it."), "warn")
    yield BLANK
    if lost:
        yield para(_("Makes room ({count:,})").format(count=len(lost)), "warn strong")
        yield from map(_move, lost[:_MOST_ASKED])
    else:
        yield para(_("Nothing drops out."), "muted")


def _move(move: Move) -> Para:
    lead = [(f"{GLYPHS[move.before]} → {GLYPHS[move.after]} ", "muted")]
    label = shown_label(move.entry)[:160]
    return Para([(label, ""), (aside(_(MEANINGS[move.after])), "faint")], lead)
