"""The baseline in Context: its tier, its parts, and those that the budget drops."""

from collections.abc import Iterator
from dataclasses import dataclass

from loresift.reason import Reason, Refusal
from loresift.selection import Ask
from loresift.stores.store import Store
from loresift_tui.i18n import _
from loresift_tui.text.markdown import plain
from loresift_tui.text.spans import BLANK, Line, Para, para, spread
from loresift_tui.views.entry_row import mark_span
from loresift_tui.widgets.bars import gauge
from loresift_tui.wording import name_of, say
from loresift_tui.wording.amounts import amount, share
from loresift_tui.wording.state import say_baseline
lazy from loresift.sources.workspace import Baseline, Part


@dataclass(frozen=True)
class BaselineRow:
    store: Store
    baseline: Baseline | Reason
    """Or why it can't be worked out."""
    part: Part | None = None
    """One that the budget drops. None for the block itself."""

    @property
    def budget(self) -> int:
        return 0 if isinstance(self.baseline, Reason) else self.baseline.budget

    def paint(self, store_name: str, width: int) -> Line:
        baseline, part = self.baseline, self.part
        if part:
            cause = " " + _("dropped from the baseline: no room")
            left = [mark_span("none"), (name_of(part.name), "muted"), (cause, "faint")]
            return spread(left, [(f"{part.cost:,}", "faint")], width)
        title = [(_("{store} baseline").format(store=store_name), "heading")]
        if isinstance(baseline, Reason) or not baseline.text:
            return spread(title, [(_("not sent"), "warn")], width)
        figures = " " + share(baseline.used, baseline.budget, "tokens")
        bar = [*gauge(baseline.used, baseline.budget, width // 4), (figures, "")]
        return spread([*title, (" " + baseline.tier, "muted")], bar, width)

    def page(self) -> Iterator[Para]:
        baseline, part = self.baseline, self.part
        if isinstance(baseline, Reason):
            yield Para([(say(baseline), "")], [("✗ ", "bad")])
        elif part:
            words = _("It would cost {cost}, and a part is sent whole or not at all.")
            yield para(words.format(cost=amount(part.cost, "tokens")))
            yield from (BLANK, *plain(part.text, "faint"))
        else:
            for note in say_baseline(baseline):
                yield Para([(note, "muted")], [("· ", "faint")])
            yield from (BLANK, *plain(baseline.text), BLANK)
            costs = (f"{name_of(p.name)} {p.cost:,}" for p in baseline.parts if p.kept)
            if baseline.text:
                yield para(_("Tokens: {parts}").format(parts=" · ".join(costs)), "faint")


def baseline_rows(store: Store, ask: Ask) -> Iterator[BaselineRow]:
    """It runs git, so not on the screen's thread."""
    if (workspace := store.source.workspace()) is None:
        return
    try:
        baseline = workspace.baseline(ask)
    except Refusal as refusal:
        yield BaselineRow(store, refusal.reason)
        return
    if baseline.text or workspace.has_state():
        yield BaselineRow(store, baseline)
    if baseline.text:
        yield from (BaselineRow(store, baseline, part) for part in baseline.parts if not part.kept)
