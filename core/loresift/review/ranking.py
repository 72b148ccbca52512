"""Which of an entry's findings is shown, and the order of the queue."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from loresift.review.finding import HARMFUL, REASONS, Finding
from loresift.review.verdicts import Verdict
from loresift.selection import Selection

_PRIOR = 4
"""How many agreeing verdicts each reason starts with, so that one keep doesn't sink it."""
_SEVERITY = {reason: 1 - rank / (4 * len(REASONS)) for rank, reason in enumerate(REASONS)}
_CONTEXT = {"full": 0, "partial": 0, "on-demand": 1, "none": 2}
_CHECKABLE = frozenset({"duplicate", "outdated", "restated", "dead-ref"})
"""Their evidence is a fact rather than a likeness, and their suggestion loses less."""
_HEAD_START = 0.2
_BY_SOUND = frozenset({"transient", "chatter", "generic"})


def worst_of_each(findings: Iterable[Finding]) -> list[Finding]:
    """Harm, else a rejection, else the likeliest. A copy of noise is noise before it is a copy."""
    findings = list(_sparing_successors(list(findings)))
    noisy = {finding.entry.key for finding in findings if finding.suggestion == "forget"}

    def weight(finding: Finding) -> tuple[int, bool, float]:
        return (
            -min(REASONS.index(finding.reason), REASONS.index("returned") + 1),
            finding.of is None or finding.of.key not in noisy,
            finding.score + _HEAD_START * (finding.reason in _CHECKABLE),
        )

    return list({finding.entry.key: finding for finding in sorted(findings, key=weight)}.values())


def _sparing_successors(findings: Sequence[Finding]) -> Iterator[Finding]:
    """News of a change can sound like progress. Accepting both findings would lose the fact."""
    replacing = {f.of.key for f in findings if f.reason == "outdated" and f.of}
    return (f for f in findings if f.reason not in _BY_SOUND or f.entry.key not in replacing)


def ranked(
    findings: Iterable[Finding], selections: Mapping[str, Selection], verdicts: Iterable[Verdict]
) -> list[Finding]:
    """Harm, then what takes up the context, each by how likely this user is to agree.

    The members of a cluster stay together.
    """
    judged, agreed = Counter[str](), Counter[str]()
    for verdict in verdicts:
        judged[verdict.reason] += 1
        agreed[verdict.reason] += verdict.verdict != "keep"
    weights = {r: _SEVERITY[r] * (agreed[r] + _PRIOR) / (judged[r] + _PRIOR) for r in REASONS}

    def place(finding: Finding) -> tuple[int, float, str, str]:
        entry = finding.entry
        tier = -1 if finding.reason in HARMFUL else _CONTEXT[selections[entry.store].mark(entry)]
        return tier, -finding.score * weights[finding.reason], entry.store, entry.id

    groups: dict[object, list[Finding]] = {}
    for finding in sorted(findings, key=place):
        groups.setdefault(
            (finding.cluster, place(finding)[0]) if finding.cluster else id(finding), []
        ).append(finding)
    return [finding for group in groups.values() for finding in group]
