"""What a host sends to the hook, in the one shape that all three share."""

import json

import msgspec
from msgspec import Struct

from loresift.reason import Refusal
from loresift.units import well_formed

MAX_INPUT_BYTES = 16 << 20
_MAX_ID = 200


class Event(Struct, frozen=True):
    hook_event_name: str
    session_id: str
    cwd: str = "."
    agent_id: str = ""
    """Set in a subagent, which has a context of its own."""
    source: str = ""
    prompt: str = ""
    last_assistant_message: str = ""
    compact_summary: str = ""
    takes_introduction: bool = False
    """The host tells the tool nothing of the session, but can pass on a second message."""

    @property
    def session(self) -> str:
        return f"{self.session_id}/{self.agent_id}" if self.agent_id else self.session_id


def parse_event(data: bytes) -> Event:
    if len(data) > MAX_INPUT_BYTES:
        raise Refusal("hook.too-large", limit=MAX_INPUT_BYTES)
    try:
        # A JavaScript host can cut a text inside a surrogate pair, which msgspec would reject.
        given = {
            name: well_formed(value) if isinstance(value, str) else value
            for name, value in json.loads(data).items()
            if value is not None
        }
        event = msgspec.convert(given, Event)
    except ValueError, AttributeError, RecursionError:
        raise Refusal("hook.malformed") from None
    if not 0 < len(event.session) <= _MAX_ID or "\0" in event.cwd:
        raise Refusal("hook.malformed")
    return event
