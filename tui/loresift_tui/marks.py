"""The sign and the words for how much of an entry reaches the agent."""

from loresift.selection import Injection
from loresift_tui.i18n import N_

GLYPHS: dict[Injection, str] = {"full": "●", "partial": "◐", "on-demand": "◌", "none": "○"}
MEANINGS: dict[Injection, str] = {
    "full": N_("sent whole"),
    "partial": N_("only a title line, an index line or a cut copy is sent"),
    "on-demand": N_("sent when the request calls for it"),
    "none": N_("not sent"),
}
