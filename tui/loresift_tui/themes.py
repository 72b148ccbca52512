"""Our two palettes."""

from textual.theme import Theme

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
