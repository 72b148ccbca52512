"""From links between entries to findings: who is replaced, who is a copy, and who stays."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from loresift.entry import Entry, Key
from loresift.reason import Reason, why
from loresift.review.finding import Finding, text_of
from loresift.review.likeness import Likeness, Link, bare, is_copy
from loresift.review.masking import mask
from loresift.review.profiles import Profile, swaps
from loresift.review.reading import Reading
from loresift.storage.cache import slug

# Chosen on projects that the model had not seen; `training/train.py` prints what they give.
_LIKELY_DUPLICATE, _SURE_IF_HELD, _SURE_DUPLICATE = 0.5, 0.9, 0.98
_LIKELY_OUTDATED = 0.55
_PLAINLY_NOISE = 0.8
_FULLER = 1.5
"""A later entry that holds an earlier one, and is this much longer, is the one to keep."""
_LONGEST_SURE_PARAPHRASE = 400
_SHOWN = 4


def pair_findings(likeness: Likeness, readings: Mapping[Key, Reading]) -> Iterator[Finding]:
    def is_sound(key: Key) -> bool:
        """Noise neither replaces an entry nor stands in for one."""
        finding = readings[key].finding
        return not finding or finding.score < _PLAINLY_NOISE

    links = likeness.links
    replaced: dict[Key, Link] = {}
    for link in sorted(links, key=lambda link: link.outdated):
        if link.outdated >= _LIKELY_OUTDATED and is_sound(link.later):
            replaced[link.earlier] = link
    for link in replaced.values():
        old, new = readings[link.earlier].entry, readings[link.later].entry
        evidence = _what_changed(*(likeness.profile(text_of(e)) for e in (old, new)), new)
        yield Finding(old, "outdated", False, evidence, "supersede", link.outdated, new)

    repeats = {
        link.later: link
        for link in sorted(links, key=lambda link: link.duplicate)
        if link.duplicate >= _LIKELY_DUPLICATE and (link.duplicate == 1 or is_sound(link.earlier))
    }
    for members in _clusters(repeats):
        entries = [readings[key].entry for key in members]
        keeper = _best([entry for entry in entries if entry.key not in replaced] or entries)
        for entry in entries:
            if entry is not keeper:
                link = repeats.get(entry.key) or repeats[keeper.key]
                yield _duplicate(entry, keeper, link, likeness)


def _clusters(repeats: Mapping[Key, Link]) -> list[list[Key]]:
    """Each begins with its first entry."""
    later: dict[Key, list[Key]] = {}
    for link in repeats.values():
        later.setdefault(link.earlier, []).append(link.later)
    clusters = [[first] for first in later if first not in repeats]
    for members in clusters:
        for key in members:
            members += later.get(key, ())
    return clusters


def _best(entries: list[Entry]) -> Entry:
    """A pinned one, else the first, unless another says all of that and much more."""
    best = next((entry for entry in entries if entry.pinned), entries[0])
    for entry in entries:
        if not best.pinned and len(entry.body) >= _FULLER * len(best.body) and _holds(entry, best):
            best = entry
    return best


def _holds(entry: Entry, part: Entry) -> bool:
    return bare(part.body or part.title) in bare(text_of(entry))


def _duplicate(entry: Entry, keeper: Entry, link: Link, likeness: Likeness) -> Finding:
    label = mask(keeper.label)
    if is_copy(entry, keeper):
        evidence, sure = why("review.copy", label=label), True
    else:
        ours, theirs = likeness.profile(text_of(entry)), likeness.profile(text_of(keeper))
        held = _holds(keeper, entry)
        direct = {link.earlier, link.later} == {entry.key, keeper.key}
        sure = (
            direct
            and link.duplicate >= (_SURE_IF_HELD if held else _SURE_DUPLICATE)
            and (held or len(entry.body) <= _LONGEST_SURE_PARAPHRASE)
            and ours.adds_no_fact_to(theirs)
        )
        shared = sorted(
            {s for t, s in ours.units.items() if t in theirs.terms}, key=lambda s: (-len(s), s)
        )
        evidence = (
            why("review.contained", label=label)
            if held
            else why("review.paraphrase", label=label, words=shared[:_SHOWN])
        )
    if entry.store != keeper.store:
        evidence, sure = why("review.other-store", finding=evidence), False
    cluster = slug("\0".join(keeper.key))
    return Finding(entry, "duplicate", sure, evidence, "merge", link.duplicate, keeper, cluster)


def _what_changed(old: Profile, new: Profile, successor: Entry) -> Reason:
    label = mask(successor.label)
    swapped = [(old.units[a], new.units[b]) for a, b in swaps(old, new) if a.isascii()]
    if not swapped or mask(text_of(successor)) != text_of(successor):
        return why("review.contradicted", label=label)
    before, after = swapped[0]
    return why("review.changed", label=label, old=before, new=after)
