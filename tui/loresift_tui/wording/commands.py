"""The command line, and moving entries in and out."""

from loresift_tui.i18n import N_

MESSAGES = {
    "command.failed": N_("{cause}"),
    "command.no-terminal": N_(
        "The app needs a terminal. For plain text use: loresift list (or loresift --help)"
    ),
}
