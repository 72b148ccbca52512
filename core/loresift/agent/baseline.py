"""When a session is told where the project stands: at its start, and after that has changed."""

from loresift.agent.log import Log, Run
from loresift.agent.sessions import Session
from loresift.reason import Refusal
from loresift.selection import Ask
from loresift.stores.store import Store
from loresift.units import utf16_size

_GAP = "\n\n"


def with_baseline(store: Store, session: Session, now: int, block: str) -> str:
    """`block`, after the baseline if that is due. Only then is it made: a prompt waits."""
    if (workspace := store.source.workspace()) is None:
        return block
    try:
        if (stamp := workspace.stamp()) == session.briefed:
            return block
        baseline = workspace.baseline(Ask(now, session.host), utf16_size(_GAP + block))
    except Refusal as refusal:
        run = Run(now, "hook", host=session.host, session=session.id)
        run.abort(refusal)
        Log.of_store(store).add(run)
        return block
    if baseline.text or baseline.notes:  # else `block` took all the room, so it is still due
        session.briefed = stamp
    if not baseline.text:
        return block
    session.briefing = _GAP.join(filter(None, (baseline.text, block)))
    return session.briefing
