"""Precision and recall of findings against labels."""

from collections import Counter

from loresift.review.finding import REASONS, Finding
from loresift.review.model import KEEP

ANY, SURE = "any noise", "sure findings"


class Tally:
    """A reason's row counts that very reason. The last two count any reason for any noise."""

    def __init__(self) -> None:
        self._labelled, self._flagged, self._right = Counter[str](), Counter[str](), Counter[str]()

    def count(self, label: str, finding: Finding | None) -> None:
        is_noise = label != KEEP
        self._labelled.update((label, ANY, SURE) if is_noise else ())
        if finding:
            rows = (ANY, SURE) if finding.sure else (ANY,)
            self._flagged.update((finding.reason, *rows))
            self._right.update(rows if is_noise else ())
            self._right[label] += finding.reason == label

    def table(self) -> str:
        lines = ["| reason | labelled | flagged | precision | recall |", "| --- |" + " ---: |" * 4]
        for row in (*REASONS, ANY, SURE):
            labelled, flagged, right = self._labelled[row], self._flagged[row], self._right[row]
            if labelled or flagged:
                shares = (f"{right / whole:.3f}" if whole else "-" for whole in (flagged, labelled))
                lines.append(f"| {row} | {labelled} | {flagged} | {' | '.join(shares)} |")
        return "\n".join(lines)
