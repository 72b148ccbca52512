"""Project state, documents and import rules."""

from loresift_tui.i18n import N_

MESSAGES = {
    "arch.bad-rules": N_(
        "{path}: these rules are not checked: {numbers}. A rule needs an id, the kind "
        "forbid-import, and the lists from and to."
    ),
    "arch.import": N_("{path}:{line:d} imports {module}"),
    "arch.no-rules": N_("{path} has no list named rules, so no import is checked."),
    "arch.too-many-files": N_("Imports were checked in the first {limit} source files only."),
    "arch.violation": N_("The import rule {rule} is broken: {places}"),
    "docs.exists": N_(
        "{path} already exists, and documents are never rewritten. Use another title."
    ),
    "docs.link": N_("{path} is a link, and links are not indexed."),
    "docs.no-checkout": N_("This store was opened without its project, so it has no documents."),
    "docs.no-front-matter": N_(
        "Documents with no front matter take their status and kind from their path: {paths}"
    ),
    "docs.no-section": N_("{path} has no section “{section}”. It has: {choices}."),
    "docs.not-a-proposal": N_("{path} can't be written: a proposal is a .md file under {folder}."),
    "docs.not-found": N_("There is no document {path}."),
    "docs.not-injected": N_("A document is not sent. The agent can search for it and read it."),
    "docs.not-markdown": N_("{path} is not a .md file."),
    "docs.outside": N_("{path} is outside the project."),
    "docs.protected": N_(
        "{path} is protected: instructions, decisions and git's files are changed only by hand. "
        "Propose the change under {folder}."
    ),
    "docs.read-only": N_("Documents are read-only here. Propose a change instead."),
    "docs.same-title": N_("The proposal {path} has the title of {other}, which is in force."),
    "docs.supersedes-missing": N_("{path} supersedes {target}, which is not an indexed document."),
    "docs.too-many": N_("Only {limit} documents are indexed. Left out: {count}."),
    "docs.unclosed-front-matter": N_(
        "{path}: the front matter has no closing ---, so it is ignored."
    ),
    "docs.unknown-kind": N_("{path}: the kind “{word}” is ignored. Use one of: {choices}."),
    "docs.unknown-status": N_("{path}: the status “{word}” is ignored. Use one of: {choices}."),
    "docs.unsupported-front-matter": N_(
        "{path}: the plugin reads only flat keys and lists, and skips part of this front matter."
    ),
    "state.advanced": N_("{branch} has moved from {then} to {now} since."),
    "state.bad-patch": N_("The patch must be one JSON object, by part: {cause}"),
    "state.bad-removal": N_(
        "A removal needs the text to match and one of these fields: {choices}."
    ),
    "state.baseline": N_("Baseline at the start of a session"),
    "state.baseline-drops": N_("The budget drops: {parts:name}."),
    "state.baseline-off": N_("No baseline is sent: injectContext is off."),
    "state.baseline-tier": N_("Tier {tier}: {used} of {budget} tokens."),
    "state.detached": N_("HEAD is detached at {head}, so the state may not apply."),
    "state.fresh": N_("Git hasn't moved since: {branch} at {head}."),
    "state.no-commit": N_("The repository has no commit yet to check the state against."),
    "state.no-repository": N_("There is no git repository to check the state against."),
    "state.not-started": N_("No baseline is sent until the project state is started."),
    "state.other-branch": N_("Written on {then}; the branch is now {now}."),
    "state.too-many": N_("The state's {section:name} can hold at most {limit}."),
    "state.unknown-field": N_("The state's {section:name} has no {name}. It has: {choices}."),
    "state.unknown-section": N_("The state has no {name}. It has: {choices}."),
    "state.unstamped": N_("The state names no commit yet. A handoff records one."),
    "tool.document-cut": N_("The text was cut short. Read it a section at a time."),
    "tool.no-part": N_("update needs remove, clear, or one of these parts: {choices}."),
    "workspace.none": N_("None of these stores keeps project state or documents."),
}

PARTS = {
    "task": N_("What is being worked on now."),
    "progress": N_("How far it has come. A handoff replaces this."),
    "next": N_("What to do next, in order."),
    "blockers": N_("What holds the work up."),
    "decisions": N_("What has been settled, and where that is written."),
    "invariants": N_("What must stay true, whatever changes."),
    "openQuestions": N_("What is not settled yet. An agent gets these only if it asks."),
    "touched": N_("The files that the task concerns. They steer which memories are recalled."),
}

NAMES = {
    "state": N_("project state"),
    "rev": N_("the project state"),
    "handoff": N_("handoff"),
    "propose": N_("propose"),
    "state_update": N_("update"),
    "state_handoff": N_("handoff"),
    "project_init": N_("start"),
    "turn-stopping": N_("end of a turn"),
    "identity": N_("project and git"),
    "progress": N_("progress"),
    "next": N_("next steps"),
    "blockers": N_("blockers"),
    "decisions": N_("decisions"),
    "invariants": N_("invariants"),
    "openQuestions": N_("open questions"),
    "touched": N_("touched files"),
    "documents": N_("documents"),
    "part": N_("part"),
    "sent": N_("sent"),
    "id": N_("id"),
    "path": N_("path"),
    "phase": N_("phase"),
    "ref": N_("ref"),
    "since": N_("since"),
    "step": N_("step"),
    "text": N_("text"),
    "why": N_("why"),
    "startedAt": N_("started"),
    "lastVerifiedAt": N_("verified"),
    "verifiedBy": N_("verified by"),
    "test": N_("test"),
    "manual": N_("manual"),
    "fresh": N_("fresh"),
    "advanced": N_("git has moved on"),
    "branch-changed": N_("may not apply"),
    "current": N_("current"),
    "accepted": N_("accepted"),
    "proposal": N_("proposal"),
    "deprecated": N_("deprecated"),
    "history": N_("history"),
    "draft": N_("draft"),
    "spec": N_("spec"),
    "guide": N_("guide"),
    "readme": N_("readme"),
    "reference": N_("reference"),
}
