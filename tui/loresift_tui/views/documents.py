"""Documents among a view's rows: reading one by section, and promoting a memory to one."""

from collections.abc import Iterator, Sequence

from loresift.entry import Entry, Key
from loresift.reason import Refusal
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key
from loresift_tui.safe_text import shown_line
from loresift_tui.session import flow
from loresift_tui.text.spans import Matcher, Para
from loresift_tui.views.marking import MarkingView
from loresift_tui.wording import say
lazy from loresift.project.briefing import as_proposal
lazy from loresift.sources.workspace import Heading, Workspace
lazy from loresift_tui.screens.dialogs import Picker, Prompt
lazy from loresift_tui.views.document_page import document_page, section_options

_ONLY_FOR_MEMORIES = frozenset(
    {"edit", "new", "replace", "pin", "act", "forget", "bring", "tag", "other_verb", "chain"}
    | {"mark", "mark_range", "mark_all", "fold", "fold_all", "choose"}
)


class DocumentView[T](MarkingView[T]):
    BINDINGS = [
        key("c", "section", N_("Read one section"), id="docs.section", hint=N_("sections")),
        key("w", "propose", N_("Promote to a proposal in the documents"), id="docs.propose"),
    ]

    matcher: Matcher | None = None
    """Of the search that found the rows."""
    _section: tuple[Key, Heading] | None = None

    @property
    def document(self) -> Entry | None:
        """The one under the cursor."""
        return self.entry if self.entry and self.is_document(self.entry) else None

    def is_document(self, entry: Entry) -> bool:
        return entry.store not in self.project.candidates and bool(
            self.project.workspaces.document_store(entry.store)
        )

    def document_page(self, document: Entry) -> Iterator[Para]:
        outline = self._workspace(document).outline(document)
        return document_page(
            document, outline, self._chosen_in(document), self.project.env.clock(), self.matcher
        )

    def targets(self) -> Sequence[Entry]:
        return [self.document] if self.document else super().targets()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "section":
            return self.document is not None
        if action == "propose":
            return self.entry is not None and self.document is None
        if action in _ONLY_FOR_MEMORIES and self.document:
            return False
        return super().check_action(action, parameters)

    @flow()
    async def action_section(self) -> None:
        if (document := self.document) is None:
            return None
        if not (outline := self._workspace(document).outline(document)):
            return self.session.say(_("It has no headings"))
        options = section_options(document, outline, self.matcher)
        chosen = self._chosen_in(document)
        start = outline.index(chosen) if chosen in outline else -1
        if (at := await Picker(shown_line(document.title), options, start).ask()) is not None:
            self._section = (document.key, outline[at]) if at >= 0 else None
            self.read_current()
            self.action_enter()
        return None

    @flow()
    async def action_propose(self) -> None:
        if (entry := self.entry) is None:
            return
        workspace, workspaces = self._workspace(entry), self.project.workspaces
        title, body = as_proposal(entry)
        advice = _("Its text becomes a new proposal in the project's documents. The memory stays.")
        while typed := await Prompt(_("The proposal's title"), advice, shown_line(title)).ask():
            try:
                change = workspace.propose(typed, body).change
            except Refusal as refusal:
                title, advice = typed, say(refusal.reason)
            else:
                break
        if typed:
            self.session.report(
                await self.session.write(lambda: workspaces.save(change, "propose"))
            )

    def _workspace(self, entry: Entry) -> Workspace:
        return self.project.workspace(self.project.store(entry.store))

    def _chosen_in(self, document: Entry) -> Heading | None:
        return self._section[1] if self._section and self._section[0] == document.key else None
