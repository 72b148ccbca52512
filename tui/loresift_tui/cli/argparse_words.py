"""argparse's own words and layout, in the user's language."""

import argparse
import re

from loresift_tui.i18n import N_, _, caption
lazy from loresift_tui.text.spans import para, wrap

# Exactly as argparse spells them. One that another Python words otherwise stays English.
WORDS = (
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("unrecognized arguments: %s"),
    N_("the following arguments are required: %s"),
    N_("not allowed with argument %s"),
    N_("ignored explicit argument %r"),
    N_("expected one argument"),
    N_("invalid %(type)s value: %(value)r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
)

# argparse asks gettext's global domain, which follows the environment and not our setting.
vars(argparse)["_"] = _


class HelpFormatter(argparse.RawDescriptionHelpFormatter):
    def format_help(self) -> str:
        # Translated afterwards, as argparse indents by this word's length and not its width.
        text = super().format_help().replace("usage:", _("usage:"), 1)
        return re.sub(r"(?m)^(\w.*):$", lambda heading: caption(heading[1]).rstrip(), text)

    def _split_lines(self, text: str, width: int) -> list[str]:
        """By cells, as a Chinese character takes two."""
        return ["".join(words for words, _ink in line).rstrip() for line in wrap(para(text), width)]
