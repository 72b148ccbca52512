"""Context: the text that the next agent session gets, where the cut falls, and what is left out."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from loresift.entry import Entry
from loresift.fields import Field
from loresift.selection import HOST_CAPS, Ask, Selection
from loresift.stores.store import Store
from loresift_tui.i18n import N_, _
from loresift_tui.keys import key
from loresift_tui.labels import store_label
from loresift_tui.safe_text import credentials_in, one_line
from loresift_tui.screens.dialogs import Option, Picker, Prompt
from loresift_tui.session import flow
from loresift_tui.text.spans import Line, fit, para, spread, width_of
from loresift_tui.views.base import entitle
from loresift_tui.views.baseline import BaselineRow, baseline_rows
from loresift_tui.views.context_page import context_page
from loresift_tui.views.entries import EntryView
from loresift_tui.views.entry_page import entry_page
from loresift_tui.views.entry_row import label_of, mark_span
from loresift_tui.widgets.bars import gauge
from loresift_tui.widgets.row_list import RowList
from loresift_tui.wording import say
from loresift_tui.wording.amounts import share

_BUDGET = Field("budget", "integer", low=0)
_NUDGE = 1.25


@dataclass(frozen=True)
class Divider:
    store: Store
    left_out: int | None = None
    """None for the store's heading; else it is the cut, with this many entries below it."""


type Row = Entry | Divider | BaselineRow
type _Block = tuple[str, bool]
"""What has a budget: a store's key, and whether its baseline is meant."""


class Context(EntryView[Row]):
    BINDINGS = [
        key(
            "slash",
            "request",
            N_("Try a request"),
            id="context.request",
            hint=N_("request"),
            rank=2,
        ),
        key(
            "B",
            "budget",
            N_("Try another budget"),
            id="context.budget",
            hint=N_("try budget"),
            rank=2,
        ),
        key("c", "cut", N_("Go to the next cut"), id="context.cut", hint=N_("to the cut"), rank=2),
        key("plus,equals_sign", "nudge(1)", N_("Try a larger budget"), id="context.more"),
        key("minus", "nudge(-1)", N_("Try a smaller budget"), id="context.less"),
        key("A", "host", N_("See it as another agent host gets it"), id="context.host"),
        key(
            "escape", "reset", N_("End the trial"), id="context.reset", hint=N_("end trial"), rank=1
        ),
    ]

    def __init__(self) -> None:
        super().__init__(RowList(self._paint, _identify), classes="stacked")
        self._selections: Mapping[str, Selection] = {}
        self._baselines: Mapping[str, Sequence[BaselineRow]] = {}
        self._secrets: set[str] = set()
        self._budgets: dict[_Block, int] = {}
        self._request = self._host = ""

    @property
    def _store(self) -> Store | None:
        row = self.list.current
        if isinstance(row, Entry):
            return self.project.candidates.get(row.store)
        return row.store if row else None

    @flow(latest=True)
    async def update(self) -> None:
        stores = [s for s in self.session.stores_in_sight() if not s.snapshot.unreadable]

        def work_out() -> dict[str, list[BaselineRow]]:
            rows = ((s.key, [*baseline_rows(s, self._ask(s, baseline=True))]) for s in stores)
            return {key: found for key, found in rows if found}

        await self._show(stores)
        # The entries don't wait for git.
        if (baselines := await self.session.run("git", work_out)) != self._baselines:
            self._baselines = baselines
            await self._show(stores)

    async def _show(self, stores: Sequence[Store]) -> None:
        def select() -> tuple[dict[str, Selection], list[Row], set[str]]:
            chosen = {store.key: self._select(store) for store in stores}
            rows: list[Row] = []
            for store in stores:
                rows += [*self._baselines.get(store.key, ()), *_rows(store, chosen[store.key])]
            told = (r for r in rows if isinstance(r, Entry) and chosen[r.store].mark(r) != "none")
            return chosen, rows, credentials_in(told)

        self._selections, rows, self._secrets = await self.session.run("rows", select)
        empty = [para(_("There is no memory to send. Memories says why."), "muted")]
        self.list.show(rows, empty=empty)
        near = self.session.store
        if (
            near
            and near is not self._store
            and (at := self.list.find((near.key, False))) is not None
        ):
            self.list.top = at
            self.list.move_to(at)
        trials = [
            *[_("request: {text}").format(text=one_line(self._request))] * bool(self._request),
            *[_("host: {name}").format(name=self._host)] * bool(self._host),
            *[_("trial budget, not saved")] * bool(self._budgets),
        ]
        entitle(self.list, _("In the order sent"), " · ".join(trials))
        self.read_current(keep_scroll=True)
        self.refresh_bindings()

    def read_current(self, *, keep_scroll: bool = False) -> None:
        row, store = self.list.current, self._store
        if store is None:
            return self.page.show(())
        selection = self._selections[store.key]
        self.session.look_at(store)
        if isinstance(row, BaselineRow):
            self.page.show(row.page(), keep_scroll=keep_scroll)
            return entitle(
                self.page, _("Left out") if row.part else _("What a session starts with")
            )
        if isinstance(row, Entry) and selection.mark(row) not in ("full", "partial"):
            text = entry_page(store, row, selection)
            self.page.show(text)
            return entitle(self.page, _("Left out"))
        at_cut = isinstance(row, Divider) and row.left_out is not None
        paragraphs, anchor = context_page(selection, self.entry, at_cut, self._secrets)
        self.page.show(paragraphs, at=anchor, keep_scroll=keep_scroll)
        title = (
            _("What the agent is told")
            if selection.exact
            else _("What the agent is told (an estimate)")
        )
        return entitle(self.page, title)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        traits = [store.source.traits for store in self.session.stores_in_sight()]
        match action:
            case "request":
                return any(trait.takes_request for trait in traits)
            case "host":
                return any(trait.servable for trait in traits)
            case "reset":
                return bool(self._budgets or self._request or self._host)
        return super().check_action(action, parameters)

    def action_cut(self) -> None:
        rows, cursor = self.list.rows, self.list.cursor
        cuts = [at for at, row in enumerate(rows) if isinstance(row, Divider) and row.left_out]
        if cuts:
            self.list.move_to(next((at for at in cuts if at > cursor), cuts[0]))
        else:
            self.session.say(_("Nothing is left out"))

    @flow()
    async def action_request(self) -> None:
        advice = _("Type what you would ask the agent, to see what that recalls.")
        if (typed := await Prompt(_("Request"), advice, self._request).ask()) is not None:
            self._request = typed.strip()
            asked = (
                store
                for store in self.session.stores_in_sight()
                if store.source.traits.takes_request
            )
            self.session.look_at(next(asked))
            self.update()

    @flow()
    async def action_budget(self) -> None:
        if current := self._budget():
            block, budget = current
            advice = _("See what another budget would let in. Nothing is saved.")
            if typed := await Prompt(_("Try a budget"), advice, str(budget), _BUDGET).ask():
                self._budgets[block] = _BUDGET.parse(typed)
                self.update()

    def action_nudge(self, direction: int) -> None:
        if current := self._budget():
            block, budget = current
            self._budgets[block] = max(round(budget * _NUDGE**direction), 10)
            self.update()

    @flow()
    async def action_host(self) -> None:
        options = [Option(_("as connected"), ""), *(Option(host, host) for host in HOST_CAPS)]
        if (host := await Picker(_("Agent host"), options, self._host).ask()) is not None:
            self._host = host
            self.update()

    def action_reset(self) -> None:
        self._budgets, self._request, self._host = {}, "", ""
        self.update()

    def _budget(self) -> tuple[_Block, int] | None:
        """The block under the cursor, and the budget that it is shown with."""
        row, store = self.list.current, self._store
        if store is None:
            return None
        block = store.key, isinstance(row, BaselineRow)
        budget = row.budget if isinstance(row, BaselineRow) else self._selections[store.key].budget
        return block, self._budgets.get(block, budget)

    def _ask(self, store: Store, *, baseline: bool = False) -> Ask:
        ask, traits = store.ask(), store.source.traits
        return replace(
            ask,
            budget=self._budgets.get((store.key, baseline)),
            request=self._request if self._request and traits.takes_request else None,
            host=self._host if self._host and traits.servable else ask.host,
        )

    def _select(self, store: Store) -> Selection:
        trial = self._ask(store)
        is_usual = trial == replace(store.ask(), now=trial.now)
        return store.selection() if is_usual else store.select(trial)

    def _paint(self, row: Row, width: int) -> Line:
        if isinstance(row, BaselineRow):
            return row.paint(store_label(self.project, row.store), width)
        if isinstance(row, Divider):
            return self._divider(row, width)
        selection = self._selections[row.store]
        mark, explanation = selection.mark(row), selection.explain(row)
        label = [mark_span(mark), *label_of(row, mark, width)]
        if mark in ("none", "on-demand"):
            named = spread(label, (), width * 9 // 20)
            return fit([*named, (" " + say(explanation.reason), "faint")], width)
        score = explanation.score
        scored = "" if score is None else _("score {score:g}").format(score=round(score, 2))
        return spread(label, [(f"{scored} {explanation.cost:>6,}", "faint")], width)

    def _divider(self, row: Divider, width: int) -> Line:
        chosen = self._selections[row.store.key]
        if row.left_out is None:
            figures = ("" if chosen.exact else "≈ ") + share(
                chosen.used, chosen.budget, chosen.unit
            )
            bar = [*gauge(chosen.used, chosen.budget, width // 4), (" " + figures, "")]
            return spread([(store_label(self.project, row.store), "heading")], bar, width)
        words = [
            ("── " + _("the cut: {count:,} left out").format(count=row.left_out) + " ", "warn")
        ]
        return [*words, ("─" * (width - width_of(words)), "warn")]


def _rows(store: Store, selection: Selection) -> Iterator[Row]:
    entries, sent = store.entries, set(selection.ids)
    left_out = [entry for entry in store.ranked() if entry.id not in sent]
    yield Divider(store)
    yield from (entries[id] for id in selection.ids if id in entries)
    if left_out:
        yield Divider(store, len(left_out))
        yield from left_out


def _identify(row: Row) -> Hashable:
    if isinstance(row, BaselineRow):
        return BaselineRow, row.store.key, row.part and row.part.name
    return row.key if isinstance(row, Entry) else (row.store.key, row.left_out is not None)
