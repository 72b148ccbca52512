"""Our palettes, and which of them suit a terminal."""

from collections.abc import Iterable
from dataclasses import replace

from textual.theme import Theme

from loresift_tui.terminal.traits import Traits

DARK = Theme(
    "loresift",
    primary="#7fb8ad",
    secondary="#8fb3e0",
    accent="#e6b15c",
    success="#8fcf8f",
    warning="#f0986b",
    error="#f2777f",
    foreground="#e3e1dc",
    background="#16181d",
    surface="#22252d",
    panel="#2b2f39",
)
LIGHT = Theme(
    "loresift-light",
    primary="#1f6f66",
    secondary="#2b5ea7",
    accent="#9a5b00",
    success="#23752f",
    warning="#b4480f",
    error="#b8232f",
    foreground="#23252b",
    background="#faf8f3",
    surface="#ece8de",
    panel="#e0dbcf",
    dark=False,
)
TERMINAL = Theme(
    "loresift-terminal",
    ansi=True,
    primary="ansi_default",
    secondary="ansi_magenta",
    accent="ansi_cyan",
    success="ansi_green",
    warning="ansi_yellow",
    error="ansi_red",
    foreground="ansi_default",
    background="ansi_default",
    surface="ansi_default",
    panel="ansi_default",
    variables=dict.fromkeys(
        ("ansi-background", "ansi-foreground", "scrollbar-background"), "ansi_default"
    ),
)
"""The terminal's own colours, on its own background."""
_TERMINAL_ON_LIGHT = replace(TERMINAL, accent="ansi_blue", warning="ansi_red", dark=False)


def suited_to(traits: Traits, others: Iterable[Theme]) -> list[Theme]:
    """The default first. Cut down to 16 colours, the others lose their muted text and cursor."""
    if traits.colours <= 16:
        return [_TERMINAL_ON_LIGHT if traits.is_light else TERMINAL]
    return [*((LIGHT, DARK) if traits.is_light else (DARK, LIGHT)), TERMINAL, *others]
