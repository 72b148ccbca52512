"""The lore format."""

from loresift_tui.i18n import N_

MESSAGES = {
    "lore.bad-id": N_("{path}: the id “{id}” is not six letters or digits."),
    "lore.cut": N_("Sent, but cut at {limit:bytes}, the most that one entry may take."),
    "lore.git-ignored": N_(
        "Git ignores the store, by “{pattern}” at line {line} of {path:file}, so new memories are "
        "never committed or shared."
    ),
    "lore.host-cap": N_("{host} takes at most {cap} characters, which is less than the budget."),
    "lore.left-out": N_("Not sent: {ahead} pinned or newer entries fill the budget."),
    "lore.needs-successor": N_(
        "An entry is superseded only by adding its successor. Otherwise use one of: {choices}."
    ),
    "lore.no-id": N_("{path} has no front matter with an id."),
    "lore.misplaced": N_("Only files directly in {folder} are read. These are not: {paths}"),
    "lore.no-index": N_("There is no INDEX.md for people to browse. The next write makes one."),
    "lore.no-room-for-frame": N_("Nothing is sent: the budget is too small for the frame."),
    "lore.no-root": N_("No project root was found, so the working folder stands in for it."),
    "lore.no-successor": N_(
        "{id} is superseded but names no successor, so the agent is told nothing in its place. "
        "Restore it, or mark it stale."
    ),
    "lore.unclear-time": N_(
        "A time such as “{value}” is unclear, so the order sent may be wrong. "
        "Write it like 2026-03-02 in: {ids}."
    ),
    "lore.off": N_("Nothing is sent: injection is switched off."),
    "lore.pinned": N_("Sent whole: pinned."),
    "lore.pins-left-out": N_(
        "Pinned entries alone overflow the budget. These are never sent: {ids}. Unpin some."
    ),
    "lore.recent": N_("Sent whole: it is recent enough to fit."),
    "lore.refs-dropped": N_("Dropped refs that aren't relative paths inside the project: {refs}"),
    "lore.same-id": N_("{path} is skipped: {other} has the same id, {id}."),
    "lore.setting-ignored": N_("The value of {name} in {path} is not allowed, and is ignored."),
    "lore.setting-unknown": N_("{name} in {path} is not a setting of lore, and is ignored."),
    "lore.stale-index": N_(
        "INDEX.md no longer matches the entries, which misleads people who browse it. Rebuild it."
    ),
    "lore.stale": N_("Not sent: it is stale and not pinned."),
    "lore.successor-stays": N_("Its successor {id} stays as it is."),
    "lore.superseded": N_("Not sent: it is superseded."),
    "lore.title-line": N_("Only its title is sent: newer entries leave no room for the body."),
    "lore.titles-only": N_("Only its title is sent, as injectSummaryOnly is on."),
}

NAMES = {"stale": N_("stale"), "folder": N_("folder")}

SETTINGS = {
    "maxInjectBytes": N_("The most bytes that the agent is sent, frame included. 0 sends nothing."),
    "maxEntryBytes": N_("The largest body that can be saved. A longer one is cut when it is sent."),
    "injectEnabled": N_("Whether memories are sent to the agent at all."),
    "injectSummaryOnly": N_("Send titles only, and let the agent search for the rest."),
    "toolEnabled": N_("Whether the agent has a tool to search and change its memory."),
    "toolName": N_("What that tool is called."),
    "memoryDir": N_("The store's folder, from the project's root."),
    "projectRootMarkers": N_("The files or folders that mark a project's root."),
    "autoExtract.enabled": N_("Ask a model for lasting facts after a turn, once you name one."),
    "autoExtract.everyNTurns": N_("How many turns pass between extractions."),
    "autoExtract.minTurnChars": N_("Turns shorter than this many characters are skipped."),
    "autoExtract.maxInputBytes": N_("The most bytes of the conversation that the model is shown."),
    "autoExtract.maxEntriesPerTurn": N_("The most entries that one extraction adds. 0 is off."),
    "autoExtract.timeoutMs": N_("How many milliseconds the model has to answer."),
}
