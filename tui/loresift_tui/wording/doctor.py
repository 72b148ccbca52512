"""The doctor's checks that every format shares, and its diagnostics."""

from loresift_tui.i18n import N_

MESSAGES = {
    "doctor.dead-lock": N_(
        "The lock {path:file} was taken {since:age} and never released, so writes may wait or "
        "fail. Delete it."
    ),
    "doctor.fresh-leftovers": N_(
        "A write is going on, or has just died, and left temporary files: {paths:file}. "
        "Look again in two minutes."
    ),
    "doctor.leftovers": N_(
        "A write that died left temporary files, which nothing reads: {paths:file}. Delete them."
    ),
    "doctor.many-oversized": N_(
        "{count} entries have a {field:name} over the limit of {limit} {unit:name}, so the agent "
        "may get only part: {ids}. Shorten or split them."
    ),
    "doctor.merge-conflict": N_(
        "The body of {id} has merge conflict markers, so the agent reads both sides. Keep one."
    ),
    "doctor.more-lines": N_("{cause} The same goes for these lines: {lines:d}."),
    "doctor.oversized": N_(
        "The {field:name} of {id} is {size} {unit:name}, over the limit of {limit}, so the agent "
        "may get only part. Shorten or split it."
    ),
    "doctor.successor-circle": N_(
        "These supersede each other in a circle, so none reaches the agent: {ids}. Restore one."
    ),
    "doctor.successor-missing": N_(
        "{successor} superseded {ids}, but is gone, so the agent is told neither. "
        "Restore or forget what it replaced."
    ),
    "facts.budget": N_("Budget"),
    "facts.cache": N_("Cache"),
    "facts.caches": N_("All caches"),
    "facts.count": N_("{count} {of:name}"),
    "facts.counts": N_("{count}: {parts}"),
    "facts.digest": N_("Digest of the text sent"),
    "facts.entries": N_("Entries"),
    "facts.estimate": N_("{value} (an estimate)"),
    "facts.history": N_("History"),
    "facts.journal": N_("Journal"),
    "facts.last-step": N_("Last step"),
    "facts.marks": N_("{full} whole, {partial} in part, {ask} on demand"),
    "facts.name": N_("What"),
    "facts.path": N_("Path"),
    "facts.program": N_("loresift {version}"),
    "facts.project": N_("Project"),
    "facts.sent": N_("Sent to the agent"),
    "facts.settings": N_("Settings"),
    "facts.share": N_("{used} of {budget} {unit:name}"),
    "facts.state": N_("All journals and drafts"),
    "facts.steps": N_("steps: {count}, each kept for {days} days"),
    "facts.store": N_("Store {name} ({format})"),
    "facts.unreadable": N_("Unreadable files or lines"),
    "facts.usage": N_("{size:bytes} in {path}"),
    "facts.value": N_("Value"),
}

NAMES = {"error": N_("error"), "warning": N_("warning"), "note": N_("note"), "fix": N_("fix")}
