"""Texts and stores for the tests of the review."""

from loresift.change import Add
from loresift.entry import Draft
from loresift.units import DAY

RULE = "Seat maps are cached in `SeatCache` for 90 seconds, because the venue API throttles us."
REWORDED = "The venue API throttles us, so `SeatCache` holds seat maps for 90 seconds."
OTHER = "Refunds for cancelled shows go through `BulkRefund`, never through the checkout code."


def stored(world, *bodies, format="lore", **fields):
    """A project with the texts extracted a day apart, and their entries."""
    project = world.open(source=format)
    key = project.destination().key
    drafts = [
        Draft(body=body, origin="auto", session="s1", created=(20_000 + day) * DAY, **fields)
        for day, body in enumerate(bodies)
    ]
    outcome = project.apply([Add(key, draft, force=True) for draft in drafts]).or_raise()
    return project, outcome.entries


def reasons(project):
    return {finding.entry.body: finding.reason for finding in project.review.findings()}
