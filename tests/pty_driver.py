"""Runs a program on a real pseudo-terminal, and reads its screen as a terminal would show it."""

import os
import select
import signal
import subprocess
import time
from typing import NamedTuple

import pyte

UP, DOWN, RIGHT, LEFT = (f"\x1b[{letter}" for letter in "ABCD")
ENTER, ESCAPE, TAB, BACKSPACE = "\r", "\x1b", "\t", "\x7f"
WHEEL_UP, WHEEL_DOWN = 64, 65

_PATIENCE = 60
_OUTER_TERMINAL = ("COLUMNS", "LINES", "COLORFGBG", "TERM_PROGRAM", "TMUX", "STY", "DISPLAY")


def ctrl(letter):
    return chr(ord(letter) & 0x1F)


class Reply(NamedTuple):
    """What a key drew: seconds until its first and its last byte, and how many bytes."""

    first: float
    last: float
    size: int


class Terminal:
    """A context manager. In `env`, None takes a variable away."""

    def __init__(self, command, *, size=(80, 24), env=None, cwd=None, encoding="utf-8"):
        variables = {name: text for name, text in os.environ.items() if name not in _OUTER_TERMINAL}
        variables |= {"TERM": "xterm-256color", "COLORTERM": "truecolor", **(env or {})}
        self.raw = bytearray()
        self._encoding, self._parsed = encoding, 0
        self._screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self._screen)
        self._stream.use_utf8 = encoding == "utf-8"
        self.fd, theirs = os.openpty()
        self.resize(*size)
        self.sent_at = self.heard_at = time.perf_counter()
        self.process = subprocess.Popen(
            list(map(str, command)),
            env={name: str(text) for name, text in variables.items() if text is not None},
            cwd=cwd,
            pass_fds=[theirs],
            preexec_fn=lambda: os.login_tty(theirs),
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_error):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.hang_up()
        self.process.wait()

    @property
    def cells(self):
        """`cells[y][x]` has `data`, `fg`, `bg`, `bold` and `reverse`."""
        self._stream.feed(bytes(self.raw[self._parsed :]))
        self._parsed = len(self.raw)
        return self._screen.buffer

    @property
    def lines(self):
        cells, screen = self.cells, self._screen
        columns = range(screen.columns)
        return ["".join(cells[y][x].data for x in columns) for y in range(screen.lines)]

    @property
    def text(self):
        return "\n".join(self.lines)

    def find(self, text):
        """The column and the row where the text starts, once it is on the screen."""
        self.see(text)
        y = next(y for y, line in enumerate(self.lines) if text in line)
        cells = [self.cells[y][x].data for x in range(self._screen.columns)]
        return next(x for x, c in enumerate(cells) if c and "".join(cells[x:]).startswith(text)), y

    def send(self, *keys):
        """In one burst. Bytes go as they are."""
        data = b"".join(k if isinstance(k, bytes) else k.encode(self._encoding) for k in keys)
        self.sent_at = time.perf_counter()
        while data:
            data = data[os.write(self.fd, data[:1024]) :]
            if data:
                self._read(0)

    def paste(self, text):
        self.send("\x1b[200~", text.replace("\n", "\r"), "\x1b[201~")

    def mouse(self, button, x, y, *, release=False):
        self.send(f"\x1b[<{button};{x + 1};{y + 1}{'m' if release else 'M'}")

    def click(self, x, y):
        self.mouse(0, x, y)
        self.mouse(0, x, y, release=True)

    def resize(self, width, height):
        import termios

        self._screen.resize(height, width)
        termios.tcsetwinsize(self.fd, (height, width))

    def press(self, *keys, quiet=0.1):
        """Send keys, and measure all that is drawn until `quiet` seconds pass in silence."""
        before = len(self.raw)
        self.send(*keys)
        assert self._read(_PATIENCE), f"Nothing was drawn. The screen:\n{self.text}"
        first = self.heard_at
        self.settle(quiet)
        return Reply(first - self.sent_at, self.heard_at - self.sent_at, len(self.raw) - before)

    def settle(self, quiet=0.1):
        while self._read(quiet):
            pass

    def until(self, condition):
        """Gives the seconds from the last key, or from the start, to the last byte read."""
        deadline = time.monotonic() + _PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"It never happened. The screen:\n{self.text}"
            if self._read(0.02):
                self.settle(0)
            elif self.process.poll() is not None and not self._read(0):
                assert condition(), f"The program has ended. The screen:\n{self.text}"
        return self.heard_at - self.sent_at

    def see(self, text):
        seconds = self.until(lambda: text in self.text)
        self.settle(0.05)  # the rest of the frame
        return seconds

    def see_no(self, text):
        return self.until(lambda: text not in self.text)

    def hear(self, text):
        """Like `see`, on the bytes from now on: no time goes into working out the screen."""
        wanted, start = text.encode(self._encoding), len(self.raw)
        return self.until(lambda: self.raw.find(wanted, start) >= 0)

    def hang_up(self):
        """As when the connection drops, or the window is closed."""
        if self.fd is not None:
            os.close(self.fd)
            self.fd = None

    def wait(self):
        """The exit status."""
        self.until(lambda: self.process.poll() is not None)
        self.settle(0)
        return self.process.returncode

    def _read(self, seconds):
        if not select.select([] if self.fd is None else [self.fd], [], [], seconds)[0]:
            return False
        try:
            data = os.read(self.fd, 1 << 16)
        except OSError:  # how Linux says that the other end has closed
            data = b""
        if data:
            self.heard_at = time.perf_counter()
            self.raw += data
        else:
            time.sleep(min(seconds, 0.005))
        return bool(data)
