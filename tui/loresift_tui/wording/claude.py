"""The Claude Code format."""

from loresift_tui.i18n import N_

MESSAGES = {
    "claude.added-past-cut": N_(
        "MEMORY.md is full, so the new line is past the cut. Pin it to have it loaded."
    ),
    "claude.cut-at": N_("MEMORY.md is too long: the agent gets nothing from line {line} on."),
    "claude.dead-line": N_(
        "MEMORY.md links to files that don't exist, which wastes the agent's time: {names}"
    ),
    "claude.dead-wiki-link": N_("These [[links]] match no topic's name or file: {names}"),
    "claude.directory-ignored": N_(
        "{path}: autoMemoryDirectory “{value}” is ignored. It must be absolute or start with ~/."
    ),
    "claude.empty-hook": N_(
        "Lines that say nothing of their topic give the agent no reason to open it: {names}"
    ),
    "claude.hook-stays": N_("The agent sees the hook, not the title, and the hook is unchanged."),
    "claude.index-too-long": N_("{path} has more than {limit} lines, and was not read."),
    "claude.line-cut": N_(
        "Not sent: it is on line {line} of MEMORY.md, and the agent gets only the first {last}."
    ),
    "claude.line-loaded": N_(
        "Its line in MEMORY.md is loaded. The agent opens the file only when it wants to."
    ),
    "claude.line-moved-on": N_(
        "The lines of “{label}” in MEMORY.md have changed since, so it was left as it is."
    ),
    "claude.line-outside": N_(
        "MEMORY.md links to files outside the store, which aren't listed or checked: {names}"
    ),
    "claude.listed-elsewhere": N_("Not sent: it is listed in {name}, and not in MEMORY.md."),
    "claude.mentioned": N_(
        "It has no line of its own, but line {line} of MEMORY.md names it, and is loaded."
    ),
    "claude.moved-line": N_("MEMORY.md links to {name}, which is now {other}. Correct the link."),
    "claude.no-line": N_("Not sent: MEMORY.md has no line for it, so the agent never hears of it."),
    "claude.no-unpin": N_("Claude Code has no pins. Pinning only moves a line up, where it stays."),
    "claude.note-cut": N_(
        "Not sent: it starts on line {line} of MEMORY.md, and the agent gets only the first {last}."
    ),
    "claude.note-loaded": N_("Sent whole: it is written in MEMORY.md, from line {line}."),
    "claude.note-now-topic": N_("The note is now the topic file {id}.md."),
    "claude.note-open-block": N_(
        "The note opens a code fence or comment and doesn't close it. Close it first."
    ),
    "claude.note-split": N_("Sent in part: the agent gets MEMORY.md only up to line {last}."),
    "claude.note-with-heading": N_(
        "A heading would split the note in two. Leave it out, or move the note to a file first."
    ),
    "claude.note-without-text": N_("A note needs some text besides links. To drop it, forget it."),
    "claude.nothing-sent": N_("Not sent. {cause}"),
    "claude.off": N_("Memory is switched off by {name} in {path}."),
    "claude.off-in-shell": N_("Memory is switched off by the environment variable {name}."),
    "claude.over-limit": N_(
        "MEMORY.md is past its limit of 200 lines or 25,000 characters (it has {lines} and {size})."
        " Move notes into files, or retire lines. The agent loses: {names}"
    ),
    "claude.project-gone": N_(
        "No project is at {project}, so no agent gets this store. If it was renamed, export"
        " the store and import it there."
    ),
    "claude.second-index": N_(
        "{name} lists {count} files that have no line in MEMORY.md, and has none itself."
        " One line for it lets the agent find them all."
    ),
    "claude.still-named": N_("MEMORY.md still names {id}. Edit this line to drop it: {text}"),
    "claude.stranded": N_(
        "{path} holds the memory of {project}, which is gone. If that was this project, move"
        " its files to {target}."
    ),
    "claude.unlisted": N_("The agent never hears of files with no line in MEMORY.md: {names}"),
    "claude.yaml-cut": N_(
        "YAML cuts an unquoted value at “ #”, so Claude Code may lose the rest: {names}"
    ),
    "claude.yaml-rejected": N_(
        "Front matter that isn't valid YAML may be dropped when Claude Code saves it: {names}"
    ),
}

SETTINGS = {
    "autoMemoryEnabled": N_(
        "Whether Claude Code loads and writes memory. Set in its own settings."
    ),
    "autoMemoryDirectory": N_("Where Claude Code keeps the main store. Set in its own settings."),
}

NAMES = {
    "hook": N_("hook"),
    "name": N_("name"),
    "unlisted": N_("unlisted"),
    "extract": N_("move to a file"),
    "requote": N_("quote front matter"),
    "user": N_("user"),
    "feedback": N_("feedback"),
    "project": N_("project"),
    "reference": N_("reference"),
    "note": N_("note"),
}
