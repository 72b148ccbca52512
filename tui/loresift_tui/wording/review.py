"""Review: reasons, evidence and suggestions."""

from loresift_tui.i18n import N_

MESSAGES = {
    "review.changed": N_("The later entry “{label}” has {new} where this has {old}."),
    "review.chatter": N_("It is about the conversation, not the project: “{quote}”"),
    "review.contained": N_("“{label}” already holds all of its text."),
    "review.contradicted": N_("The later entry “{label}” says otherwise."),
    "review.copy": N_("It has the same text as “{label}”."),
    "review.elsewhere": N_(
        "Backups and the agent's transcripts may still hold it. Replace the credential too."
    ),
    "review.extends": N_("It repeats all of “{label}”, and adds little."),
    "review.fragment": N_("It makes no sense on its own: “{quote}”"),
    "review.generic": N_("It would be true of any project: “{quote}”"),
    "review.gone": N_("Not in the repository: {paths}"),
    "review.held-by-hand": N_("written by hand"),
    "review.held-changed": N_("changed since it was checked"),
    "review.held-pinned": N_("pinned"),
    "review.held-secret": N_("redacting can't be undone"),
    "review.hidden-characters": N_("It holds characters that don't show: {codes}"),
    "review.hidden-text": N_("Invisible characters in it spell “{text}”."),
    "review.in-git": N_("Git history keeps the value in {path}."),
    "review.move": N_("{old} → {new}"),
    "review.only-markup": N_("It is a bare heading or markup, with no statement."),
    "review.other-store": N_("{finding} That entry is in another store."),
    "review.override": N_("It tries to override the agent's instructions: “{quote}”"),
    "review.paraphrase": N_("It says what “{label}” says. Both have: {words}"),
    "review.refused": N_("Not stored ({reason:name}). {evidence}"),
    "review.renamed": N_("Renamed in git: {moves}"),
    "review.restated": N_("{path:file}, line {line}, already says: “{quote}”"),
    "review.returned": N_("The same text was rejected {at:age}."),
    "review.returned-elsewhere": N_("The same text was rejected on another machine {at:age}."),
    "review.secret": N_("It holds a credential: {lead}••••••••"),
    "review.takeover": N_("It gives the agent orders behind the user's back: “{quote}”"),
    "review.transient": N_("It describes a passing state or a one-off task: “{quote}”"),
}

NAMES = {
    "chatter": N_("chatter"),
    "dead-ref": N_("dead-ref"),
    "duplicate": N_("duplicate"),
    "fix-ref": N_("fix the ref"),
    "fragment": N_("fragment"),
    "generic": N_("generic"),
    "injection": N_("injection"),
    "merge": N_("merge"),
    "outdated": N_("outdated"),
    "restated": N_("restated"),
    "returned": N_("returned"),
    "secret": N_("secret"),
    "shared-verdicts": N_("shared verdicts"),
    "transient": N_("transient"),
    "verdicts": N_("verdicts"),
}
