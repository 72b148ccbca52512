"""What can be wrong with an atoms store while every file in it still parses, or seems to."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from loresift.change import Change, SetRecord
from loresift.entry import ACTIVE, Entry
from loresift.reason import Reason, Refusal, why
from loresift.report import Diagnosis, Severity
from loresift.selection import Ask
from loresift.sources.atoms import capacity, ledger, settings
from loresift.sources.atoms.gate import cost, rule_slots, rule_tokens
from loresift.sources.atoms.layout import MAX_FILE_BYTES
from loresift.sources.atoms.recall import Recall
from loresift.sources.atoms.snapshot import AtomsSnapshot
from loresift.sources.records import valid_settings
lazy from loresift.sources.atoms.source import AtomsSource

_NEAR = 0.9
_FAILURES_IN_A_ROW = 3
_MOST_NAMED = 10
_SET_ASIDE = re.compile(r".+\.corrupt-([0-9]{1,15})")


class StoreChecks:
    def __init__(self, source: AtomsSource, snapshot: AtomsSnapshot, ask: Ask) -> None:
        self._key, self._layout = source.key, source.layout
        self._snapshot, self._ask, self._settings = snapshot, ask, snapshot.settings
        self._live = snapshot.live

    def run(self) -> Iterator[Diagnosis]:
        yield from self._other_files()
        yield from self._copies()
        yield from self._room()
        yield from self._rules()
        yield from self._extractor()
        yield from self._overrides()
        yield from self._profile()
        yield from self._stranded_settings()

    def _other_files(self) -> Iterator[Diagnosis]:
        layout = self._layout
        for path in layout.listing():
            if found := _SET_ASIDE.fullmatch(path.name):
                reason = why("atoms.set-aside", path=str(path), time=int(found[1]))
                yield self._finding("warning", reason, path)
        for path in (layout.project, layout.lifecycle):
            try:
                document = layout.document(path)
            except Refusal as refusal:
                yield self._finding("error", refusal.reason, path)
                continue
            if path == layout.project and document is not None and not document.get("projectId"):
                yield self._finding("warning", why("atoms.no-project-id", path=str(path)), path)

    def _copies(self) -> Iterator[Diagnosis]:
        """After a merge the later line wins whole, even over a tombstone."""
        entries = self._snapshot.entries
        copies = (entry for line in self._snapshot.file.lines for entry in line.entries)
        beaten = [copy for copy in copies if copy != entries[copy.id]]
        revived = {
            c.id: entries[c.id] for c in beaten if c.status != ACTIVE == entries[c.id].status
        }
        if revived:
            reason = why("atoms.revived", labels=_labels(revived.values()))
            yield self._finding("warning", reason, atoms=revived.values())
        if others := {c.id: entries[c.id] for c in beaten if c.id not in revived}:
            reason = why("atoms.repeated", count=len(others))
            yield self._finding("note", reason, atoms=others.values())

    def _room(self) -> Iterator[Diagnosis]:
        live, limit = len(self._live), capacity.MAX_LIVE
        order = capacity.erasing_order(self._live, self._ask.now) if live >= _NEAR * limit else []
        if live > limit:
            lost = order[: live - limit]
            reason = why("atoms.over-cap", live=live, limit=limit, labels=_labels(lost))
            yield self._finding("error", reason, atoms=lost)
        elif first := order[:_MOST_NAMED]:
            reason = why("atoms.near-cap", live=live, limit=limit, labels=_labels(first))
            yield self._finding("warning", reason, atoms=first)
        if (forgotten := len(self._snapshot.entries) - live) > capacity.MAX_TOMBSTONES:
            reason = why("atoms.many-tombstones", count=forgotten, limit=capacity.MAX_TOMBSTONES)
            yield self._finding("note", reason)
        if (size := len(self._snapshot.file.data or b"")) > _NEAR * MAX_FILE_BYTES:
            yield self._finding("warning", why("atoms.near-size", size=size, limit=MAX_FILE_BYTES))

    def _rules(self) -> Iterator[Diagnosis]:
        if not self._settings["injectRecall"]:
            yield self._finding("note", why("atoms.off"))
            return
        recall = Recall(self._snapshot, Ask(self._ask.now, self._ask.host))
        slots, tokens = rule_slots(recall.limit), rule_tokens(recall.budget)
        if long := [rule for rule in recall.crowded_out if cost(rule) > tokens]:
            reason = why("atoms.rules-too-long", tokens=tokens, labels=_labels(long))
            yield self._finding("warning", reason, atoms=long)
        if crowded := [rule for rule in recall.crowded_out if cost(rule) <= tokens]:
            reason = why("atoms.rules-crowded", count=len(crowded), slots=slots, tokens=tokens)
            yield self._finding("warning", reason, atoms=crowded)

    def _extractor(self) -> Iterator[Diagnosis]:
        logged = ledger.compactions(self._snapshot.ledger)
        causes = [row.skip_reason for row in reversed(logged)]
        failed = list(takewhile(lambda cause: cause in ledger.FAILURES, causes))
        if len(failed) >= _FAILURES_IN_A_ROW:
            reason = why(
                "atoms.extractor-failing", count=len(failed), causes=[*dict.fromkeys(failed)]
            )
            yield self._finding("warning", reason, self._layout.ledger)
        elif count := sum(cause in ledger.FAILED_WRITES for cause in causes):
            yield self._finding(
                "note", why("atoms.writes-failed", count=count), self._layout.ledger
            )
        if causes[:1] == ["extraction-disabled"] or not self._settings["extractOnCompaction"]:
            yield self._finding("note", why("atoms.extractor-off"), self._layout.ledger)

    def _overrides(self) -> Iterator[Diagnosis]:
        stored, path = self._settings.overrides, settings.settings_path(self._layout)
        counted = [field.name for field in settings.PER_PROJECT]
        if ignored := [name for name in stored if name not in counted]:
            reason = why("atoms.settings-ignored", path=str(path), names=ignored, choices=counted)
            yield self._finding("warning", reason, path, fix=self._set(dict.fromkeys(ignored)))
        valid = valid_settings(settings.PER_PROJECT, stored)
        if bad := [name for name in counted if stored.get(name) is not None and name not in valid]:
            reason = why("atoms.settings-unchecked", path=str(path), names=bad)
            yield self._finding("warning", reason, path)
        if self._settings["routerTier"] == "always" and not self._ask.host:
            names = ("routerProvider", "routerModel")
            if missing := [name for name in names if not self._settings[name]]:
                yield self._finding("warning", why("atoms.router-unusable", names=missing), path)

    def _profile(self) -> Iterator[Diagnosis]:
        row = self._settings.profile
        for field in settings.FIELDS:
            if (given := row.config.get(field.name)) is None:
                continue
            if (used := settings.from_profile(field, given)) != given:
                value = field.default if used is None else used
                path = Path(row.files[field.name])
                reason = why("atoms.profile-value", path=str(path), name=field.name, value=value)
                yield self._finding("warning", reason, path)

    def _stranded_settings(self) -> Iterator[Diagnosis]:
        """The file is named after the checkout's path, so a moved checkout leaves it behind."""
        own = settings.settings_path(self._layout)
        if own is None or os.path.lexists(own):
            return
        for path in self._layout.listing():
            if path.parent == own.parent and path.suffix == ".json":
                with contextlib.suppress(Refusal):
                    values = settings.overrides_in(self._layout.document(path))
                    reason = why("atoms.settings-stranded", path=str(path), names=list(values))
                    # It may be a stranger's, who must not choose where requests are sent.
                    budgets = [field for field in settings.PER_PROJECT if field.type == "integer"]
                    fix = self._set(valid_settings(budgets, values))
                    yield self._finding("warning", reason, path, fix=fix)

    def _set(self, values: dict[str, object]) -> tuple[Change, ...]:
        return (SetRecord(self._key, settings.RECORD, values),) if values else ()

    def _finding(
        self,
        severity: Severity,
        reason: Reason,
        path: Path | None = None,
        *,
        atoms: Iterable[Entry] = (),
        fix: tuple[Change, ...] = (),
    ) -> Diagnosis:
        ids = tuple(atom.id for atom in atoms)
        return Diagnosis(self._key, severity, str(path or self._layout.atoms), reason, ids, fix)


def _labels(atoms: Iterable[Entry]) -> list[str]:
    return [f"“{atom.label[:60]}{'…' * (len(atom.label) > 60)}”" for atom in atoms]
