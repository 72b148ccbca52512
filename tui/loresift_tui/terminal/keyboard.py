"""Turns the bytes that a terminal sends into keys, clicks and pastes."""

import codecs
import re
from collections.abc import Iterator

from textual import events
from textual._xterm_parser import XTermParser
from textual.message import Message

_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_UNFINISHED = re.compile(r"\x1b(O|\[M.{0,2}|\[\[|\[[0-?]*[ -/]*)?\Z", re.DOTALL)
_SEQUENCE = re.compile(r"(\x1b(?:\[M...|\[\[.|\[[0-?]*[ -/]*[@-~]|O.|[bf\x7f]))", re.DOTALL)
_ALT_CHORD = re.compile(r"\x1b[ -~](?=\x1b|\Z)")
"""None of our keys, and not to be taken for escape and a letter: with `d`, that discards a form."""
_ESCAPE_SECONDS = 0.05
_SEQUENCE_SECONDS = 1.0
_PASTE_SECONDS = 10.0


class Keyboard:
    """Textual's parser types out what it doesn't know, even inside a paste, and one `d` in that
    would forget an entry. So it is handed only whole sequences, and never a paste.
    """

    def __init__(self, encoding: str) -> None:
        # A terminal said to be ASCII that sends more than that most likely sends UTF-8.
        encoding = "utf-8" if encoding == "ascii" else encoding
        self._decode = codecs.getincrementaldecoder(encoding)("replace").decode
        self._parser = XTermParser()
        self._held = ""
        self._heard_at = 0.0

    @property
    def is_waiting(self) -> bool:
        """Whether time alone may yet turn what was read into a key."""
        return bool(self._held)

    def feed(self, data: bytes, now: float) -> Iterator[Message]:
        """To be called with no data too, as time passes."""
        if data:
            self._held += self._decode(data)
            self._heard_at = now
            yield from self._take_whole()
        elif self._held:
            yield from self._give_up_after(now - self._heard_at)

    def _take_whole(self) -> Iterator[Message]:
        while _PASTE_START in self._held:
            typed, _, rest = self._held.partition(_PASTE_START)
            yield from self._parse(typed)
            pasted, ended, self._held = rest.partition(_PASTE_END)
            if not ended:
                self._held = _PASTE_START + pasted
                return
            yield events.Paste(pasted)
        unfinished = _UNFINISHED.search(self._held)
        cut = unfinished.start() if unfinished else len(self._held)
        typed, self._held = self._held[:cut], self._held[cut:]
        yield from self._parse(typed)

    def _give_up_after(self, silence: float) -> Iterator[Message]:
        held = self._held
        if held.startswith(_PASTE_START):
            if silence > _PASTE_SECONDS:
                self._held = ""
                yield events.Paste(held.removeprefix(_PASTE_START))
        elif silence > (_ESCAPE_SECONDS if held == "\x1b" else _SEQUENCE_SECONDS):
            self._held = ""
            if held == "\x1b":
                yield events.Key("escape", held)

    def _parse(self, typed: str) -> Iterator[Message]:
        for position, part in enumerate(_SEQUENCE.split(typed)):
            if position % 2:
                yield from self._sequence(part)
                continue
            for character in _ALT_CHORD.sub("", part):
                if character == "\x1b":  # with more behind it, it was typed ahead
                    yield events.Key("escape", character)
                elif character.isprintable() or character.isascii():
                    yield from self._parser.feed(character)
                else:  # such as a full-width space, which a text box would not take as a key
                    yield events.Paste(character)

    def _sequence(self, sequence: str) -> Iterator[Message]:
        # A sequence that is certain to be known makes the parser let go of one that isn't.
        *messages, _certain = self._parser.feed(sequence + "\x1b[I")
        if len(messages) == 1:
            yield from messages
