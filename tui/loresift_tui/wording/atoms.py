"""The atoms format of dsh-project-memory."""

from loresift_tui.i18n import N_

MESSAGES = {
    # Reading and writing
    "atoms.bad-line": N_("{path}: line {line} is not JSON, or was cut short. It is skipped."),
    "atoms.bad-record": N_("{path}: line {line} holds a record with no text. It is skipped."),
    "atoms.full": N_(
        "The store is at its limit of {limit} atoms, so the plugin would erase {id}: “{label}”. "
        "Forget an atom first."
    ),
    "atoms.full-for-itself": N_(
        "The store is at its limit of {limit} atoms, so the plugin would erase this very atom. "
        "Forget another first."
    ),
    "atoms.lowering-may-not-last": N_(
        "The plugin can raise weight, confidence and standing again when it next sees this text."
    ),
    "atoms.newer": N_(
        "{path} was written by a newer plugin than loresift knows. It is left alone."
    ),
    "atoms.no-readable-line": N_(
        "{path} holds no readable atom; the trouble starts at line {line}. It needs one JSON "
        "object on each line."
    ),
    "atoms.not-an-object": N_("{path} is not a JSON object. It is left alone."),
    "atoms.not-json": N_("{path} is not valid JSON (line {line}). It is left alone."),
    "atoms.now-over-cap": N_(
        "The store now has more than {limit} atoms. Forget some before the plugin erases them."
    ),
    "atoms.reinforced": N_("{id} already says that. It has now been seen {seen} times."),
    "atoms.rules-compete": N_(
        "Each recall reserves room for {slots} standing rules, and this store has more."
    ),
    "atoms.stays-forgotten": N_("{id} says that and was forgotten. Restore it to bring it back."),
    "atoms.too-many-lines": N_("{path} has more than {limit} lines, and was not read."),
    "atoms.would-be-too-large": N_(
        "{path} would pass {limit:bytes}, which the plugin can't read. Nothing was written."
    ),
    # Why an atom is sent, or isn't
    "atoms.filler": N_("Sent: it shares no word with the request, but its kind had room left."),
    "atoms.forgotten": N_("Not sent: it is forgotten. Its tombstone keeps it from coming back."),
    "atoms.host-cap": N_("{host} takes at most {cap} characters, which leaves some atoms out."),
    "atoms.kind-inactive": N_("Not sent: other kinds answer this request better than {kind:name}."),
    "atoms.matched": N_("Sent: it shares these words with the request: {words}."),
    "atoms.never-fits": N_("Never sent: it doesn't fit a recall of {budget} tokens."),
    "atoms.no-reserved-room": N_(
        "A standing rule, but others take the reserved room. It is sent when a request matches it."
    ),
    "atoms.not-picked": N_("Not sent: the router didn't pick it, or it didn't fit."),
    "atoms.off": N_("No atom is sent: injectRecall is off."),
    "atoms.on-demand": N_("Sent only when a request calls for it."),
    "atoms.over-budget": N_("Not sent: better atoms leave too little of the {budget} tokens."),
    "atoms.over-limit": N_("Not sent: {limit} atoms come before it, the most in one recall."),
    "atoms.picked": N_("Sent: the router picked it."),
    "atoms.reserved": N_("Sent whole: a standing rule with reserved room."),
    "atoms.scratch": N_("Sent first: a note of this session."),
    # About a recall
    "atoms.clustered": N_(
        "Version 0.2 of the plugin narrows the choice by clusters first, so this is an estimate."
    ),
    "atoms.gate": N_(
        "The gate's confidence is {confidence:name}: its atoms cover {coverage:.0%} of the words."
    ),
    "atoms.no-request": N_("These are the standing rules. The other atoms depend on the request."),
    "atoms.router-always": N_("The router would be asked ({strategy}): its tier is always."),
    "atoms.router-answered": N_("Atoms that the router picked: {count}."),
    "atoms.router-asked": N_("The router would be asked ({strategy}): the gate isn't confident."),
    "atoms.router-no-model": N_(
        "The router would be asked at tier {tier}, but it has no provider and model."
    ),
    "atoms.router-not-needed": N_("The router wouldn't be asked: the gate is confident."),
    "atoms.router-off": N_("The router wouldn't be asked: its tier is off."),
    "atoms.rules-crowded": N_(
        "Standing rules with no reserved room: {count}. A recall keeps {slots} places and "
        "{tokens} tokens for rules. Unpin some, or raise recallLimit and recallBudget."
    ),
    "atoms.state-in-query": N_("The project state adds to the request: {lines}"),
    # Tables
    "atoms.by-kind": N_("Atoms by kind"),
    "atoms.by-weight": N_("Atoms by weight"),
    "atoms.capacity": N_(
        "{live} of {limit} atoms, and {forgotten} forgotten. Past {limit}, the plugin erases "
        "the weakest for good, standing rules too."
    ),
    "atoms.compaction-totals": N_(
        "Compactions: {total}. With new atoms: {produced}. Atoms added: {atoms}."
    ),
    "atoms.compactions": N_("Compactions"),
    "atoms.compactions-skipped": N_("Nothing added ({cause:name}): {count}."),
    "atoms.crowded-rules": N_("Standing rules with no reserved room"),
    "atoms.experts": N_("Kinds that the gate weighed"),
    "atoms.next-to-go": N_("First to be erased"),
    "atoms.no": N_("no"),
    "atoms.out-of-use": N_("Atoms that the plugin no longer recalls by itself"),
    "atoms.request-alone": N_("What memory_recall finds for the request alone"),
    "atoms.word": "{word:name}",
    "atoms.yes": N_("yes"),
    # Doctor
    "atoms.extractor-failing": N_(
        "The last {count} compactions stored nothing ({causes:name}), so what those sessions "
        "learned is lost."
    ),
    "atoms.extractor-off": N_("Compactions add no atoms while extractOnCompaction is off."),
    "atoms.many-tombstones": N_(
        "{count} atoms are forgotten, and the plugin keeps {limit}. The oldest can be extracted "
        "again once it prunes."
    ),
    "atoms.near-cap": N_(
        "The store has {live} of {limit} atoms. Past that, the plugin erases these first, for "
        "good: {labels}. Forget what you don't need."
    ),
    "atoms.near-size": N_(
        "The atoms take {size:bytes}. Past {limit:bytes} the plugin can't read or write them."
    ),
    "atoms.no-project-id": N_("{path} has no projectId, so the plugin ignores the project state."),
    "atoms.over-cap": N_(
        "The store has {live} atoms, and the plugin keeps {limit}. Its next write erases these "
        "for good: {labels}. Forget what you don't need first."
    ),
    "atoms.profile-value": N_("{path}: the plugin can't use that {name}, and takes {value}."),
    "atoms.repeated": N_(
        "Atoms on several lines that differ, as after a merge: {count}. Only the last line counts."
    ),
    "atoms.revived": N_(
        "A later line overrides the tombstone of these atoms, as after a merge: {labels}. "
        "Forget them again if they should stay gone."
    ),
    "atoms.router-unusable": N_("routerTier is always, but no router runs without {names}."),
    "atoms.rules-too-long": N_(
        "These standing rules never get reserved room, as each needs more than its {tokens} "
        "tokens: {labels}. Shorten them."
    ),
    "atoms.set-aside": N_(
        "The plugin set {path} aside as corrupt {time:age}, and started empty. Repair it and "
        "rename it back, or delete it."
    ),
    "atoms.settings-ignored": N_(
        "{path}: the plugin ignores {names}. Only these count: {choices}."
    ),
    "atoms.settings-stranded": N_(
        "{path} is named after another checkout, so the plugin ignores its {names} here."
    ),
    "atoms.settings-unchecked": N_(
        "{path}: the value of {names} is not allowed, and the plugin uses it unchecked. Reset it."
    ),
    "atoms.writes-failed": N_("Compactions whose atoms the plugin failed to write: {count}."),
}

NAMES = {
    "forgotten": N_("forgotten"),
    "expired": N_("expired"),
    "retired": N_("retired"),
    "weight": N_("weight"),
    "confidence": N_("confidence"),
    "seen": N_("times seen"),
    "compaction": N_("compaction"),
    "undated": N_("date"),
    "constraint": N_("constraint"),
    "decision": N_("decision"),
    "fact": N_("fact"),
    "task": N_("task"),
    "preference": N_("preference"),
    "pitfall": N_("pitfall"),
    "summary": N_("summary"),
    "question": N_("question"),
    "gate-strong": N_("strong"),
    "gate-weak": N_("weak"),
    "gate-empty": N_("empty"),
    "atom": N_("atom"),
    "atom-count": N_("atoms"),
    "atoms-added": N_("added"),
    "atoms-reinforced": N_("reinforced"),
    "compacted": N_("when"),
    "gate-share": N_("share"),
    "lines-skipped": N_("skipped"),
    "outcome": N_("outcome"),
    "recalled-from": N_("recalled from"),
    "retention": N_("retention"),
    "score": N_("score"),
    "strength": N_("strength"),
    "turn": N_("turn"),
    "produced-atoms": N_("new atoms"),
    "only-reinforced": N_("only reinforced atoms"),
    "extraction-disabled": N_("extraction was off"),
    "empty-summary": N_("the summary was empty"),
    "no-extractable-statements": N_("no statement in the summary"),
    "no-new-knowledge": N_("nothing new"),
    "store-write-failed": N_("the write failed"),
    "too-many-pending-writes": N_("too many writes were waiting"),
}
