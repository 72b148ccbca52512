"""What only the app can run into."""

from loresift_tui.i18n import N_

MESSAGES = {
    "editor.failed": N_("{command} can't be started: {cause}. Set VISUAL or EDITOR."),
    "editor.gave-up": N_("{command} ended with status {status}, so nothing was saved yet."),
    "editor.read-only": N_("This entry can only be read. Import it first, if it can be."),
    "facts.extraction": N_("Last extraction"),
    "facts.hosts": N_("Connected hosts"),
    "facts.none": N_("none"),
    "facts.run": N_("{time:age}: {outcome}"),
    "facts.index": N_("Search index"),
    "facts.indexed": N_("{count} entries, {size:bytes} on disk"),
    "facts.last-query": N_("Last search"),
    "facts.watching": N_("Changes are noticed"),
    "watch.events": N_("from the system's file events, and by a check every few seconds"),
    "watch.polling": N_("by checking the folders every second, as file events are not available"),
}
