"""The question before the one change that can't be undone."""

from collections.abc import Sequence

from loresift.change import REDACTED, Change
from loresift.review import Finding
from loresift_tui.i18n import _
from loresift_tui.safe_text import shown_label
from loresift_tui.screens.dialogs import Choice
from loresift_tui.session import Session
from loresift_tui.text.spans import BLANK, Para, para
from loresift_tui.wording import say
from loresift_tui.wording.outcomes import quoted


async def ask_redaction(session: Session, finding: Finding) -> Sequence[Change]:
    """No changes if the user declines."""
    redaction = await session.run("read", lambda: session.project.review.redaction(finding))
    what = _(
        "The credential in {entry} becomes {mark} in the store, the files derived from it, "
        "and loresift's own history and caches."
    )
    text = [
        para(_("This can't be undone."), "bad strong"),
        para(what.format(entry=quoted(shown_label(finding.entry), 40), mark=REDACTED)),
        BLANK,
        para(_("Where copies may remain"), "heading"),
        *(Para([(say(place), "")], [("• ", "muted")]) for place in redaction.remains),
    ]
    # Not enter, which also accepts: a reviewer in full flow would press it unread.
    agreed = await Choice(_("Redact"), text, {"y": _("erase it for good")}).ask()
    return redaction.changes if agreed else ()
