"""From links between entries to findings: who is replaced, who is a copy, and who stays."""

from collections.abc import Callable, Iterator, Mapping

from loresift.entry import Entry, Key
from loresift.reason import why
from loresift.review.finding import Finding, text_of
from loresift.review.likeness import Likeness, Link, holds, is_copy
from loresift.review.masking import mask, masked
from loresift.review.model import Model
from loresift.review.profiles import Profile, swaps
from loresift.review.reading import Reading
from loresift.storage.cache import slug

# Chosen on projects that the model had not seen; `training/train.py` prints what they give.
_LIKELY_DUPLICATE, _SURE_IF_HELD, _SURE_DUPLICATE = 0.5, 0.9, 0.98
_LIKELY_OUTDATED = 0.45
_PLAINLY_NOISE = 0.8
_FULLER = 1.5
"""A later entry that holds an earlier one, and is this much longer, is the one to keep."""
_LONGEST_SURE_PARAPHRASE = 400
_SHOWN = 4

type _Explain = Callable[[Entry, Entry, Link], Finding]


class Clusters:
    """The duplicates and the outdated among the entries that one agent receives."""

    def __init__(self, model: Model) -> None:
        self._likeness = Likeness(model)
        self._explained: dict[tuple[_Explain, Key], Finding] = {}

    def findings(
        self, readings: Mapping[Key, Reading], tick: Callable[[], None] | None = None
    ) -> list[Finding]:
        self._likeness.update(readings, tick)
        explained = {}
        for explain, entry, other, link in self._relations(readings):
            finding = self._explained.get((explain, entry.key))
            if not finding or finding.entry is not entry or finding.of is not other:
                finding = explain(entry, other, link)
            explained[explain, entry.key] = finding
        self._explained = explained
        return list(explained.values())

    def _relations(
        self, readings: Mapping[Key, Reading]
    ) -> Iterator[tuple[_Explain, Entry, Entry, Link]]:
        def is_sound(key: Key) -> bool:
            """Noise neither replaces an entry nor stands in for one."""
            finding = readings[key].finding
            return not finding or finding.score < _PLAINLY_NOISE

        links = self._likeness.links
        replaced = {
            link.earlier: link
            for link in sorted(links, key=lambda link: link.outdated)
            if link.outdated >= _LIKELY_OUTDATED and is_sound(link.later)
        }
        keepers: dict[Key, Entry] = {}
        repeats = {
            link.later: link
            for link in sorted(links, key=lambda link: link.duplicate)
            if link.duplicate == 1
            or (link.duplicate >= _LIKELY_DUPLICATE and is_sound(link.earlier))
        }
        for members in _clusters(repeats):
            entries = [readings[key].entry for key in members]
            keeper = _best([entry for entry in entries if entry.key not in replaced] or entries)
            for entry in entries:
                if entry is not keeper:
                    link = repeats.get(entry.key) or repeats[keeper.key]
                    keepers[entry.key] = keeper
                    yield self._duplicate, entry, keeper, link
        for link in replaced.values():
            entry = readings[link.earlier].entry
            successor = keepers.get(link.later, readings[link.later].entry)
            if successor is not entry:
                yield self._outdated, entry, successor, link

    def _outdated(self, entry: Entry, successor: Entry, link: Link) -> Finding:
        old, new = self._profiles(entry, successor)
        label = masked(successor).label
        evidence = why("review.contradicted", label=label)
        spelt = ((old.units[before], new.units[after]) for before, after in swaps(old, new))
        # One Chinese character is no word.
        if swap := next((pair for pair in spelt if "".join(pair).isascii()), None):
            evidence = why("review.changed", label=label, old=swap[0], new=swap[1])
        return Finding(entry, "outdated", False, evidence, "supersede", link.outdated, successor)

    def _duplicate(self, entry: Entry, keeper: Entry, link: Link) -> Finding:
        label = masked(keeper).label
        if is_copy(entry, keeper):
            evidence, sure = why("review.copy", label=label), True
        elif holds(keeper, entry):
            evidence = why("review.contained", label=label)
            sure = link.duplicate >= _SURE_IF_HELD and self._loses_nothing(entry, keeper, link)
        elif holds(entry, keeper):
            evidence, sure = why("review.extends", label=label), False
        else:
            ours, theirs = self._profiles(entry, keeper)
            shared = {word for term, word in ours.units.items() if term in theirs.terms}
            words = sorted(shared, key=lambda word: (-len(word), word))[:_SHOWN]
            evidence = why("review.paraphrase", label=label, words=words)
            sure = (
                link.duplicate >= _SURE_DUPLICATE
                and len(entry.body) <= _LONGEST_SURE_PARAPHRASE
                and self._loses_nothing(entry, keeper, link)
            )
        if entry.store != keeper.store:
            evidence, sure = why("review.other-store", finding=evidence), False
        cluster = slug("\0".join(keeper.key))
        return Finding(entry, "duplicate", sure, evidence, "merge", link.duplicate, keeper, cluster)

    def _loses_nothing(self, entry: Entry, keeper: Entry, link: Link) -> bool:
        were_compared = {link.earlier, link.later} == {entry.key, keeper.key}
        return were_compared and Profile.adds_no_fact_to(*self._profiles(entry, keeper))

    def _profiles(self, *entries: Entry) -> list[Profile]:
        """Of the masked texts, as their words end up in the evidence."""
        return [self._likeness.profile(mask(text_of(entry))) for entry in entries]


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
        if not best.pinned and len(entry.body) >= _FULLER * len(best.body) and holds(entry, best):
            best = entry
    return best
