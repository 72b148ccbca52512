"""What only the app can run into."""

from loresift_tui.i18n import N_

SETTINGS = {
    "agent.extractTurns": N_("Have the model, once one is named, extract memories from turns."),
    "agent.remindEveryNTurns": N_("With no model, remind the agent to record lessons. 0: never."),
    "agent.searchAllProjects": N_("Let the agent's tool search your other projects."),
    "model.keyVariable": N_("The environment variable that holds the endpoint's key."),
    "model.name": N_("The model to ask at that endpoint."),
    "model.url": N_(
        "An OpenAI-compatible endpoint. Until one is named, nothing leaves the machine."
    ),
}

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
