"""The help and the command palette. Both list the bindings that work at this moment."""

from collections.abc import Iterator, Sequence
from typing import Any

from textual.app import ComposeResult
from textual.screen import Screen

from loresift_tui.i18n import N_, _
from loresift_tui.keys import Offer, in_footer, key, offers
from loresift_tui.marks import GLYPHS, MEANINGS
from loresift_tui.screens.dialogs import Dialog, Option, Picker
from loresift_tui.text.spans import BLANK, Para, para
from loresift_tui.views.entry_row import mark_span
from loresift_tui.widgets.lines import Lines
from loresift_tui.widgets.page import Page

_KEYS_WIDTH = 18


class Help(Dialog[None]):
    BINDINGS = [key("question_mark,q", "cancel", N_("Close"), id="help.close")]

    def __init__(self, about: Screen[Any]) -> None:
        super().__init__(_("Keys"), classes="large")
        self._text = list(_help(_by_purpose(about), about))

    def compose_body(self) -> ComposeResult:
        yield Page(self._text)


def palette(about: Screen[Any]) -> Picker[Offer]:
    options = [
        Option(_(offer.binding.tooltip), offer, offer.keys[0])
        for offer in _by_purpose(about)
        if not _moves(offer) and offer.binding.id != "palette"
    ]
    return Picker(_("Commands"), options)


def _by_purpose(screen: Screen[Any]) -> list[Offer]:
    """The view's keys before the screen's, and first among them those of the footer."""
    leading = in_footer(screen)
    found = [*leading, *(offer for offer in offers(screen) if offer not in leading)]
    return sorted(found, key=lambda offer: offer.node is screen)


def _moves(offer: Offer) -> bool:
    return isinstance(offer.node, Lines) or str(offer.binding.id).startswith("pane.")


def _help(found: Sequence[Offer], screen: Screen[Any]) -> Iterator[Para]:
    for mark in GLYPHS:
        yield Para([(_(MEANINGS[mark]), "")], [mark_span(mark)])
    moving = [offer for offer in found if _moves(offer)]
    everywhere = [offer for offer in found if offer.node is screen]
    here = [offer for offer in found if offer not in moving and offer not in everywhere]
    for heading, group in ((_("Here"), here), (_("Everywhere"), everywhere), (_("Moving"), moving)):
        if group:
            yield from (BLANK, para(heading, "heading"))
        for offer in group:
            keys = " ".join(offer.keys[:2]).ljust(_KEYS_WIDTH - 1) + " "
            yield Para([(_(offer.binding.tooltip), "")], [(keys, "key")])
