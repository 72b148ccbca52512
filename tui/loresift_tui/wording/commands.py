"""The command line, and moving entries in and out."""

from loresift_tui.i18n import N_

MESSAGES = {
    "command.failed": N_("{cause}"),
    "command.input-too-large": N_("The input is larger than the limit, {limit:bytes}."),
    "command.no-such-verb": N_("“{verb}” can't be done to {id}. Use one of: {choices}."),
    "command.not-trusted": N_("{target} is not among the trusted. See them with: loresift trust"),
    "command.setting-is-read-only": N_("{name} can't be changed here. It comes from {origin}."),
    "command.no-terminal": N_(
        "The app needs a terminal. For plain text use: loresift list (or loresift --help)"
    ),
    "import.already-there": N_("Skipped, as the store already holds them: {count}."),
    "import.left-out": N_("Line {line}, “{label}”, was not imported. {cause}"),
    "import.not-an-entry": N_("Line {line} is not an entry in JSON: {cause}."),
    "import.new-ids": N_("Given a new id: {count}."),
    "import.not-kept": N_(
        "Changed or left out, as {format} can't hold it: {field:name} ({count})."
    ),
    "import.unknown-keys": N_("These keys are not fields, and were not imported: {keys}."),
    "import.would-be-cut": N_("Its text would not be kept whole. Shorten or split it."),
    "import.would-be-active": N_("It is {status:name}, and here it would reach the agent again."),
}

NAMES = {"app": N_("app"), "command": N_("command")}
