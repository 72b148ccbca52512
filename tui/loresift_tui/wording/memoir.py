"""The memoir format."""

from loresift_tui.i18n import N_

MESSAGES = {
    "memoir.bom": N_(
        "{path} starts with a byte order mark, which the plugin rejects. "
        "Save it as UTF-8 without one."
    ),
    "memoir.budget": N_(
        "Picking stops at {target} tokens and never passes {limit}. "
        "With the plugin's own notice, the prompt gains {total}."
    ),
    "memoir.column-age": N_("Age"),
    "memoir.column-hash": N_("Hash"),
    "memoir.column-language": N_("Language"),
    "memoir.column-session": N_("Session"),
    "memoir.column-state": N_("Compared with today"),
    "memoir.copy-left": N_("A copy may still hold the secret. {cause}"),
    "memoir.cut": N_("Sent, but cut: it comes first, and alone it is over {limit} tokens."),
    "memoir.failed-write": N_(
        "{path} is a write that the plugin could not finish. It may hold an entry that the "
        "store lacks: look, then delete it."
    ),
    "memoir.host-cap": N_("{host} takes at most {cap} characters, which is less than the budget."),
    "memoir.id-taken": N_("Not sent: another entry with the id {id} was picked first."),
    "memoir.idle-pins": N_(
        "Pins do nothing for notes and work entries. To have these sent, make them lessons or "
        "actions: {ids}."
    ),
    "memoir.import-first": N_(
        "{id} is only in PROJECT_MEMORY.md, so it is read-only. Import it first."
    ),
    "memoir.near-limit": N_(
        "The store is {size:bytes}, and loresift reads at most {limit:bytes}. Forget old entries."
    ),
    "memoir.no-effect-on-note": N_(
        "Notes are never sent, whatever their pin or importance. Make it a lesson or an action."
    ),
    "memoir.no-effect-on-work": N_(
        "Pins and importance do nothing for work entries: the newest {most} are sent. "
        "Make it a lesson or an action."
    ),
    "memoir.no-lessons": N_(
        "Not sent: recent work and actions come before any lesson, and fill the {target} tokens."
    ),
    "memoir.no-successor": N_("Superseded, though no entry says that it replaces them: {ids}."),
    "memoir.not-a-store": N_("{path} is not a memoir store: it has no “projects” object."),
    "memoir.not-imported": N_("Not sent: it is only in PROJECT_MEMORY.md. Import it to use it."),
    "memoir.not-json": N_("{path} is damaged or half-written, at line {line}: {cause}."),
    "memoir.note": N_("Not sent: notes never are, pinned or not."),
    "memoir.off": N_("Nothing is sent: announceToAgent is off."),
    "memoir.old-lock": N_(
        "Process {pid} has held {path} for over a minute, so writes fail. "
        "If that is not DeepSeek Harness or loresift, delete the file."
    ),
    "memoir.older-work": N_("Not sent: only {most} work entries are, newest first."),
    "memoir.outranked": N_(
        "Not sent: it ranks {rank} of {count} in {kind:name}, and those ahead fill the "
        "{target} tokens."
    ),
    "memoir.oversized": N_(
        "Over the whole budget of {limit} tokens, so either never sent, or cut and sent in place "
        "of all else. Shorten or archive: {ids}."
    ),
    "memoir.picked": N_("Sent whole: it ranks {rank} of {count} in {kind:name}."),
    "memoir.pins-without-room": N_(
        "Pinned, yet there is no room for them: {ids}. Archive some actions, or raise "
        "hotMemoryTokens."
    ),
    "memoir.recent-work": N_("Sent whole: recent work, number {rank} of {count}."),
    "memoir.restart": N_(
        "Restart the plugin for this to take effect. Until then, saving in its panel overwrites it."
    ),
    "memoir.retired": N_("Not sent: it is {status:name}."),
    "memoir.same-id": N_(
        "Several entries share an id, which misleads the plugin's search and edits: {ids}."
    ),
    "memoir.secret-elsewhere": N_("Another project in {path} holds the secret too."),
    "memoir.session-current": N_("the same"),
    "memoir.session-differs": N_("lacks {added} of today's, has {removed} that are gone"),
    "memoir.session-ignored": N_("damaged, so the plugin ignores it"),
    "memoir.session-reordered": N_("the same entries, arranged otherwise"),
    "memoir.sessions": N_("Session snapshots"),
    "memoir.sessions-frozen": N_(
        "A session keeps the text that it started with. Changes reach new sessions only."
    ),
    "memoir.sessions-none": N_("The plugin has saved no snapshot for this project."),
    "memoir.set-aside": N_(
        "The plugin found its store damaged, moved it to {path} and started an empty one. "
        "Repair that file to get its entries back."
    ),
    "memoir.settings-ignored": N_("The plugin silently ignores all of {path}. {cause}"),
    "memoir.settings-incomplete": N_("A version 1 file also needs {names}."),
    "memoir.settings-none": N_("The file holds no known setting."),
    "memoir.settings-order": N_("{low} ({value}) can't be above {high} ({limit})."),
    "memoir.settings-version": N_("{path:file} needs a “version” from 1 to {newest}."),
    "memoir.strays": N_(
        "Entries that are only in PROJECT_MEMORY.md: {count}. No agent gets them, and the "
        "plugin's next write erases them. Import them to keep them."
    ),
    "memoir.too-big": N_("Not sent: it did not fit in the {left} tokens that were left."),
    "memoir.untidy": N_(
        "Entries with unknown fields or bad values: {count}. The next write, by the plugin or "
        "loresift, drops or resets these: {keys}."
    ),
    "memoir.version": N_(
        "{path} is version {version}, and loresift knows 1 to {newest}. It is left as it is."
    ),
    "memoir.view-left": N_("PROJECT_MEMORY.md was left as it is. {cause}"),
    "memoir.view-stale": N_("{path} is out of date. Entries that it lacks: {count}."),
}

NAMES = {
    "work": N_("work"),
    "lessons": N_("lessons"),
    "actions": N_("actions"),
    "note": N_("note"),
    "archived": N_("archived"),
    "importance": N_("importance"),
    "supersedes": N_("replaces"),
    "turn": N_("turn"),
    "import": N_("import"),
}

SETTINGS = {
    "language": N_("The language of the labels in the prompt and in PROJECT_MEMORY.md."),
    "announceToAgent": N_("Whether a new session is given Hot Memory at all."),
    "autoDistill": N_("Whether the plugin reminds the agent to record memories."),
    "autoDistillEvery": N_("How many turns of work pass between reminders."),
    "autoDistillCooldownMin": N_("The fewest minutes between reminders."),
    "autoDistillMinTools": N_("The fewest tool calls that a turn needs for a reminder."),
    "hotMemoryTokens": N_("Picking entries stops once Hot Memory has this many tokens."),
    "hotMemoryMaxTokens": N_("Hot Memory never has more tokens than this."),
    "readDefaultLimit": N_("How many entries the agent's read tool returns by default."),
    "readMaxLimit": N_("The most entries that the agent's read tool returns."),
    "sessionSnapshotMax": N_("How many session snapshots the plugin holds in memory."),
    "queryCacheSize": N_("How many search results the plugin caches."),
}
