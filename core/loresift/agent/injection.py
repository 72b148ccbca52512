"""When a session is sent its block: once, then only after a change or a compaction."""

from msgspec.structs import replace

from loresift.agent.scratch import Scratch
from loresift.agent.sessions import Sent, Session
from loresift.selection import Ask
from loresift.stores.store import Store
lazy from loresift.agent.router import pick
lazy from loresift.review import mask

MAX_REQUEST = 4_000
_MAX_VISIBLE = 2_000


def next_block(store: Store, session: Session, now: int, prompt: str | None) -> str:
    """The text to inject now, if any. It is noted in `session` as sent."""
    traits, sent = store.source.traits, session.sent
    if traits.frozen_per_session and sent:
        return _note(session, sent) if session.visible is None else ""
    fresh = _select(store, session, now, prompt if traits.takes_request else None)
    if traits.frozen_per_session and not store.snapshot.unreadable:
        return _note(session, fresh)
    if session.visible is not None and sent:
        # A block for a request adds to the earlier ones, where any other replaces them.
        known = traits.takes_request and fresh.ids and {*fresh.ids} <= {*session.visible}
        if known or fresh.text == sent.text:
            return ""
    return _note(session, fresh) if fresh.text else ""


def _select(store: Store, session: Session, now: int, prompt: str | None) -> Sent:
    request = prompt[:MAX_REQUEST] if prompt else session.request
    ask = Ask(now, session.host, request, scratch=Scratch(store).notes(session.id))
    selection = store.select(ask)
    if request is not None:
        request = mask(request)
        if request != session.request:
            session.request, session.picked = request, None
            if selection.shortlist:
                session.picked = pick(store, session, selection.shortlist)
    if session.picked is not None:
        selection = store.select(replace(ask, picked=session.picked))
    return Sent(now, selection.text, selection.ids, request, session.picked)


def _note(session: Session, sent: Sent) -> str:
    session.sent = sent
    session.sendings += bool(sent.text)
    session.visible = tuple(dict.fromkeys((*(session.visible or ()), *sent.ids)))[-_MAX_VISIBLE:]
    return sent.text
