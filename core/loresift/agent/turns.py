"""Gathers what extraction should read, and hands it to a process that nobody waits for."""

import re
import sys
from typing import Literal
lazy import subprocess
lazy import tempfile

from msgspec import Struct

from loresift.agent import private
from loresift.agent.event import Event
from loresift.agent.log import Log, Run
from loresift.agent.options import Options, read_route
from loresift.agent.served import Served
from loresift.agent.sessions import Message, Session
from loresift.review import mask
from loresift.sources.sanitize import FRAME_CLOSE, FRAME_OPEN
from loresift.storage import files
from loresift.units import utf8_size

_MAX_SUMMARY = 256 << 10
_LONGEST_SECRET = 16 << 10
_GAP = "\n[…]\n"
_FRAMED = re.compile(f"{FRAME_OPEN}(?:(?!{FRAME_OPEN}).)*?{FRAME_CLOSE}", re.S)


class Handover(Struct, frozen=True):
    """A worker's input: the messages of some turns, or one compaction summary."""

    root: str
    format: str
    run: Run
    messages: tuple[Message, ...] = ()
    summary: str = ""


def hear(session: Session, role: Literal["user", "assistant"], text: str, options: Options) -> None:
    """Keep a message, less our own blocks and any secret. The oldest make room for it."""
    if session.sent and session.sent.text:
        text = text.replace(session.sent.text, "")
    # Half each, so that a long reply can't push out the prompt that it answers.
    limit = options.max_input_bytes // 2
    # Masked before the final cut, which could leave a secret's half unrecognisable.
    text = mask(_ends(_FRAMED.sub("", text).strip(), limit + 2 * _LONGEST_SECRET))
    message = Message(role, _ends(text, limit))
    if message.text and message not in session.unread[-1:]:
        unread = [*session.unread, message]
        while sum(utf8_size(kept.text) for kept in unread) > options.max_input_bytes:
            del unread[0]
        session.unread = tuple(unread)


def end_turn(served: Served, session: Session, event: Event, options: Options) -> None:
    run = Run(session.active, "turn", host=session.host, session=session.id)
    if read_route(served.project.user) is None:
        session.unread = ()
        return _skip(served, run, "skipped:no-route")
    if session.state != "working":  # else its prompt has been heard
        hear(session, "user", event.prompt, options)
    hear(session, "assistant", event.last_assistant_message, options)
    session.unread_turns += 1
    if session.unread_turns < options.extract_every:
        return None
    messages, session.unread, session.unread_turns = session.unread, (), 0
    if sum(len(message.text) for message in messages) < max(options.min_turn_chars, 1):
        return _skip(served, run, "skipped:short-turn")
    return _detach(served, Handover(str(served.root), served.store.source.format, run, messages))


def pass_summary(served: Served, session: Session, summary: str) -> None:
    run = Run(session.active, "summary", host=session.host, session=session.id)
    if not summary.strip():
        _skip(served, run, "skipped:no-summary")
    elif utf8_size(summary) > _MAX_SUMMARY:
        _skip(served, run, "skipped:too-large")
    else:
        _detach(served, Handover(str(served.root), served.store.source.format, run, (), summary))


def _ends(text: str, limit: int) -> str:
    """At most `limit` bytes: the start and the end, where a question and its conclusion are."""
    data = text.encode("utf-8", "replace")
    if len(data) <= limit:
        return text
    half = (limit - utf8_size(_GAP)) // 2
    if half <= 0:
        return ""
    return data[:half].decode(errors="ignore") + _GAP + data[-half:].decode(errors="ignore")


def _skip(served: Served, run: Run, stage: str) -> None:
    run.stage = stage
    Log.of_store(served.store).add(run)


def _detach(served: Served, handover: Handover) -> None:
    folder = served.project.env.runtime_dir
    files.make_folders(folder, 0o700)
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    else:
        flags = 0
    # A nameless file, as a full pipe would make the hook wait for the worker to start.
    with tempfile.TemporaryFile(dir=folder) as input:
        input.write(private.encode(handover))
        input.seek(0)
        # -P and the folder keep a repository's own modules off the worker's import path.
        subprocess.Popen(
            [sys.executable, "-P", "-m", "loresift.agent.worker"],
            stdin=input,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            cwd=folder,
            start_new_session=True,
            creationflags=flags,
        )
