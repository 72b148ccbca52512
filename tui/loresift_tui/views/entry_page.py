"""All that there is to say about one entry."""

from collections.abc import Iterator

from loresift.change import PROMOTE
from loresift.entry import ACTIVE, Entry
from loresift.selection import Selection
from loresift.stores.refs import ref_exists
from loresift.stores.store import Store
from loresift.units import iso
from loresift_tui.i18n import N_, _, caption
from loresift_tui.keys import key_for
from loresift_tui.safe_text import (
    covered,
    credentials_in,
    masked_path,
    one_line,
    shown,
    shown_label,
    shown_line,
)
from loresift_tui.text.markdown import markdown
from loresift_tui.text.spans import BLANK, Line, Matcher, Para, Span, highlight, joined, para
from loresift_tui.views.entry_row import mark_span
from loresift_tui.wording import name_of, say
from loresift_tui.wording.amounts import age, amount
lazy from loresift.review import Finding, masked

_LONGEST_QUOTE = 1_200
_MOST_ITEMS = 50
_REMEDIES = {
    PROMOTE: ("entry.bring", N_("brings it into the context")),
    "import": ("entry.other", N_("imports it, or all that {all} has marked")),
}


def entry_page(
    store: Store,
    entry: Entry,
    selection: Selection,
    *,
    finding: Finding | None = None,
    matcher: Matcher | None = None,
) -> Iterator[Para]:
    """Why it is or isn't sent comes before the body, which may be long."""
    title, body = (safe := masked(entry)).title, safe.body
    if title and not body.lstrip("# ").startswith(title + "\n"):
        yield Para(highlight([(shown_line(title), "strong")], matcher))
    yield Para(byline(entry, store.source.env.clock(), matcher))
    yield BLANK
    yield from _injection(store, entry, selection)
    if finding:
        reason = (caption(name_of(finding.reason).capitalize()), "warn")
        yield Para([reason, (say(finding.evidence), "muted")], [("? ", "warn strong")])
    if body.strip() and body != title:
        yield BLANK
        for paragraph in markdown(body):
            yield paragraph._replace(spans=highlight(paragraph.spans, matcher))
    yield BLANK
    yield from _refs(store, entry, matcher)
    yield from _chain(store, entry)
    yield from [BLANK] * bool(entry.refs)
    yield from _provenance(store, entry)


def byline(entry: Entry, now: int, matcher: Matcher | None = None) -> Line:
    tags = " ".join("#" + shown_line(tag) for tag in entry.tags[:_MOST_ITEMS])
    words = (
        (name_of(entry.kind), "muted"),
        (name_of("pinned") * entry.pinned, "accent"),
        (name_of(entry.status) * (entry.status != ACTIVE), "warn"),
        (name_of(entry.origin) * (entry.origin != "unknown"), "muted"),
        (age(entry.updated, now), "muted"),
        (tags, "link"),
    )
    return highlight(joined([word] for word in words if word[0]), matcher)


def quote(text: str, ink: str = "code") -> Para:
    cut = shown(text[: 2 * _LONGEST_QUOTE])
    gutter = [("  ▏ ", "faint")]
    return Para([(cut[:_LONGEST_QUOTE] + "…" * (len(cut) > _LONGEST_QUOTE), ink)], gutter, gutter)


def _injection(store: Store, entry: Entry, selection: Selection) -> Iterator[Para]:
    mark, explanation = selection.mark(entry), selection.explain(entry)
    cost = _("Costs {amount}.") if mark in ("full", "partial") else _("Would cost {amount}.")
    facts = [cost.format(amount=amount(explanation.cost, selection.unit))] * bool(explanation.cost)
    if explanation.score is not None:
        facts.append(_("Score {score:g}.").format(score=round(explanation.score, 2)))
    yield Para([(say(explanation.reason), ""), (" " + " ".join(facts), "faint")], [mark_span(mark)])
    if explanation.sees:
        caption = _("Its line, which is not loaded:") if mark == "none" else _("Agent sees:")
        yield Para([(caption, "muted")], [("  ", "")])
        yield quote(covered(explanation.sees, credentials_in([entry])))
    for verb in store.verbs(entry) if mark == "none" else ():
        if verb in _REMEDIES:
            id, words = _REMEDIES[verb]
            does = _(words).format(all=key_for("mark.all"))
            yield Para([(does, "muted")], [("  ", ""), (key_for(id) + " ", "key")])


def _refs(store: Store, entry: Entry, matcher: Matcher | None) -> Iterator[Para]:
    for ref in entry.refs[:_MOST_ITEMS]:
        exists = ref_exists(store.source.root, ref)
        sign = {True: ("✓ ", "good"), False: ("✗ ", "bad"), None: ("· ", "faint")}[exists]
        gone = [(" " + _("gone"), "bad")] * (exists is False)
        yield Para([*highlight([(shown_line(ref), "muted")], matcher), *gone], [sign])


def _chain(store: Store, entry: Entry) -> Iterator[Para]:
    for earlier in store.predecessors(entry)[:_MOST_ITEMS]:
        yield _link(key_for("chain.back"), _("Replaces"), (shown_label(earlier), ""))
    if successor := entry.superseded_by:
        later = store.entries.get(successor)
        missing = _("{id}, which is missing").format(id=one_line(successor)), "bad"
        yield _link(
            key_for("chain.on"),
            _("Replaced by"),
            (shown_label(later), "") if later else missing,
        )


def _link(key: str, relation: str, other: Span) -> Para:
    return Para([(relation + " ", "muted"), other], [(key + " ", "key")])


def _provenance(store: Store, entry: Entry) -> Iterator[Para]:
    facts = [
        _("id {id}").format(id=one_line(entry.id)),
        _("created {day}").format(day=iso(entry.created)[:10]),
        *[_("session {id}").format(id=one_line(entry.session or ""))] * bool(entry.session),
        *(
            f"{name_of(name)} {shown_line(str(value))[:80]}"
            for name, value in entry.extra.items()
            if value not in (None, "", False)
        ),
    ]
    yield para(" · ".join(facts), "faint")
    root, path = store.source.root, masked_path(entry)
    yield para(one_line(path.removeprefix(f"{root}/") if root else path), "faint")
