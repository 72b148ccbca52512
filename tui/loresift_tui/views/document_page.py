"""A document as a row, as a page, and as a list of its sections."""

from collections.abc import Iterator, Sequence

from loresift.entry import Entry
from loresift.sources.workspace import Heading, section_under, split_at
from loresift_tui.i18n import _, ngettext
from loresift_tui.keys import key_for
from loresift_tui.safe_text import one_line, shown, shown_line
from loresift_tui.screens.dialogs import Option
from loresift_tui.text.markdown import markdown
from loresift_tui.text.spans import BLANK, Line, Matcher, Para, fit, highlight, joined, spread
from loresift_tui.wording import name_of
from loresift_tui.wording.amounts import age

_IN_FORCE = ("current", "accepted")
_MOST_TAGS = 50


def document_row(document: Entry, width: int, matcher: Matcher | None) -> Line:
    title = highlight([(shown_line(document.title)[:width], "")], matcher)
    left = fit([*title, (" " + one_line(document.id)[:width], "faint")], width)
    return spread(left, [(name_of(document.status), _ink(document))], width)


def document_page(
    document: Entry,
    outline: Sequence[Heading],
    chosen: Heading | None,
    now: int,
    matcher: Matcher | None,
) -> Iterator[Para]:
    """The whole of it, or the `chosen` section."""
    words = (
        (name_of(document.kind) * (document.kind != document.status), "muted"),
        (name_of(document.status), _ink(document)),
        (age(document.updated, now), "muted"),
        (" ".join("#" + shown_line(tag) for tag in document.tags[:_MOST_TAGS]), "link"),
    )
    text, whole = document.body, chosen is None or chosen not in outline
    if whole and not (outline and outline[0].title == document.title):
        yield Para(highlight([(shown_line(document.title), "strong")], matcher))
    yield Para(highlight(joined([word] for word in words if word[0]), matcher))
    count, starts = len(outline), [heading.line for heading in outline]
    where = ngettext("{count:,} section", "{count:,} sections", count).format(count=count)
    if chosen and not whole:
        at = outline.index(chosen)
        where = _("section {number:,} of {count:,}").format(number=at + 1, count=count)
        text = section_under(chosen, outline, text)
        starts = [line - chosen.line for line in starts[at:]]
    if outline:
        yield Para([(where, "muted")], [(key_for("docs.section") + " ", "key")])
    # Parsed a section at a time, and only as far as it is scrolled.
    for piece in filter(str.strip, split_at(text, starts)):
        yield BLANK
        for paragraph in markdown(piece.strip("\n")):
            yield paragraph._replace(spans=highlight(paragraph.spans, matcher))


def section_options(
    document: Entry, outline: Sequence[Heading], matcher: Matcher | None
) -> list[Option[int]]:
    """By position in the outline, after -1 for the whole document. Each counts its matches."""
    options = [Option(_("The whole document"), -1)]
    _preamble, *pieces = split_at(document.body, [heading.line for heading in outline])
    for at, (heading, piece) in enumerate(zip(outline, pieces, strict=True)):
        count = len(matcher(shown(piece))) if matcher else 0
        matches = ngettext("{count:,} match", "{count:,} matches", count).format(count=count)
        label = "  " * (heading.level - 1) + shown_line(heading.title)
        options.append(Option(label, at, matches * bool(count)))
    return options


def _ink(document: Entry) -> str:
    return "muted" if document.status in _IN_FORCE else "warn"
