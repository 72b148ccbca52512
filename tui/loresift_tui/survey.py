"""Keeps the counts on the tabs and the badges on the rows up to date, in the background."""

import asyncio
from collections.abc import Callable, Mapping

from loresift.entry import Key
from loresift_tui.i18n import _
from loresift_tui.session import Session
lazy from loresift.review import Finding

_MOST_ENTRIES = 20_000
"""A larger project is reviewed and examined only when the user asks."""
_SETTLE_SECONDS = 0.15


class Survey:
    def __init__(self, session: Session, done: Callable[[], None]) -> None:
        self._session, self._done = session, done
        self.counts: dict[str, int] = {}
        """By the tab's name."""
        self.suspects: Mapping[Key, Finding] = {}

    async def take(self) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        session, project = self._session, self._session.project
        if sum(len(store.entries) for store in project.stores) > _MOST_ENTRIES:
            self.counts = {}
            self.suspects = await session.run("read", lambda: project.review.known())
            return self._done()
        label = "" if "review" in self.counts else _("Reviewing")
        findings = await session.run_long("review", label, lambda go: project.review.findings(go))
        self.counts["review"] = len(findings)
        self.suspects = {finding.entry.key: finding for finding in findings}
        self._done()
        diagnoses = await session.run("review", project.examine)
        self.counts["doctor"] = len(diagnoses)
        return self._done()
