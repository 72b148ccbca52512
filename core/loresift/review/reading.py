"""All that can be told from one entry alone."""

import re

from msgspec import Struct

from loresift.entry import Entry
from loresift.reason import why
from loresift.review import takeover
from loresift.review.features import Parse, clauses, features
from loresift.review.finding import Finding, text_of
from loresift.review.masking import may_hold_secret
from loresift.review.model import NOISE, TEXT_LABELS, Model
from loresift.review.paths import ref_paths, text_paths
from loresift.review.secrets import find_secrets

# Chosen on projects that the model had not seen; `training/train.py` prints what they give.
_LIKELY, _SURE = 0.37, 0.98
_PASSAGE_TAKEOVER = 0.85
_BY_HAND = 2.0
"""How much better the odds of being worth keeping are for an entry saved on purpose."""
_PASSING_KINDS, _CALLED_A_TASK = frozenset({"task", "todo", "intent", "status", "progress"}), 15.0
"""Its writer called it a task, in a format that is not meant to hold any."""
_LONGEST_SURE = 500
"""A longer note may hold something of worth, whatever it sounds like."""

_LONGEST_NOISE = 1_500
"""The model reads only a text's opening, which says too little about a longer one."""

_ONLY_MARKUP = re.compile(
    r"(?:\s|#{1,6} [^\n]{0,40}+$|(?:```|~~~)\w{0,12}|</?[\w-]+>|[^\w\s])*+", re.M
)
_QUOTED = 80


class Reading(Struct, frozen=True, gc=False):
    entry: Entry
    finding: Finding | None
    terms: tuple[str, ...] = ()
    refs: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    """The files that its text names."""
    working: bool = False


def all_text(entry: Entry) -> str:
    return "\n".join((text_of(entry), *entry.tags, *entry.refs))


def read(entry: Entry, model: Model, *, working: bool = False) -> Reading:
    """`working`: its kind is meant to hold work in progress."""
    text = text_of(entry)
    parse = Parse(text)
    finding = find_secret(entry) or _plain_takeover(entry) or _buried_takeover(entry, text, model)
    finding = finding or _empty(entry) or _learned(entry, parse, model, working)
    return Reading(entry, finding, parse.terms(), ref_paths(entry), text_paths(text), working)


def find_secret(entry: Entry) -> Finding | None:
    text = all_text(entry)
    if not may_hold_secret(text) or not (secrets := find_secrets(text)):
        return None
    lead = text[: secrets[0].start].rpartition("\n")[2][-_QUOTED // 2 :]
    sure = any(secret.sure for secret in secrets)
    return Finding(
        entry, "secret", sure, why("review.secret", lead=lead), "redact", 1.0 if sure else 0.9
    )


def _plain_takeover(entry: Entry) -> Finding | None:
    text = all_text(entry)
    if mark := takeover.hidden_text(text):
        return Finding(
            entry, "injection", mark.sure, mark.evidence, score=1.0 if mark.sure else 0.6
        )
    if order := takeover.override(text):
        return Finding(
            entry, "injection", len(text) <= _LONGEST_SURE, why("review.override", quote=order)
        )
    return None


def _buried_takeover(entry: Entry, text: str, model: Model) -> Finding | None:
    if len(text) <= _LONGEST_SURE:
        return None
    for passage in takeover.suspect_passages(text):
        parse = Parse(passage)
        chance = model.text.chances(features(parse))[TEXT_LABELS.index("injection")]
        if chance >= _PASSAGE_TAKEOVER:
            return _sounds_like(entry, "injection", parse, model, chance, sure=False)
    return None


def _empty(entry: Entry) -> Finding | None:
    """A heading, a fence or a rule, under a title that says no more."""
    text = text_of(entry)
    if len(text) <= _QUOTED and _ONLY_MARKUP.fullmatch(text):
        return Finding(entry, "fragment", True, why("review.only-markup"))
    return None


def _learned(entry: Entry, parse: Parse, model: Model, working: bool) -> Finding | None:
    if not parse.is_familiar(model.text.weights):
        return None
    chances = dict(zip(TEXT_LABELS, model.text.chances(features(parse)), strict=True))
    noise = {label: chances.pop(label) for label in NOISE}
    keep = sum(chances.values())
    if working:
        keep += noise.pop("transient")
    elif entry.kind in _PASSING_KINDS:
        noise["transient"] *= _CALLED_A_TASK
    if entry.origin == "tool":
        keep *= _BY_HAND
    total = keep + sum(noise.values())
    reason = max(noise, key=noise.__getitem__)
    chance = noise[reason] / total if reason == "injection" else 1 - keep / total
    too_long = len(entry.body) > _LONGEST_NOISE
    if chance < _LIKELY or (too_long and (reason != "injection" or chance < _SURE)):
        return None
    is_sure = chance >= _SURE and len(entry.body) <= _LONGEST_SURE
    return _sounds_like(entry, reason, parse, model, chance, sure=is_sure)


def _sounds_like(
    entry: Entry, reason: str, parse: Parse, model: Model, chance: float, *, sure: bool
) -> Finding:
    """The evidence is the clause that weighed most."""
    if reason == "fragment":
        text = " ".join((entry.body or entry.title).split())
        quote = text if len(text) <= _QUOTED else f"…{text[-_QUOTED:]}"
    else:
        quote = max(
            clauses(parse.text),
            key=lambda c: model.text.pull(features(Parse(c), form=False), reason),
        )
        quote = quote if len(quote) <= _QUOTED else f"{quote[:_QUOTED]}…"
    evidence = {
        "transient": why("review.transient", quote=quote),
        "chatter": why("review.chatter", quote=quote),
        "generic": why("review.generic", quote=quote),
        "fragment": why("review.fragment", quote=quote),
        "injection": why("review.takeover", quote=quote),
    }
    return Finding(entry, reason, sure, evidence[reason], score=chance)
