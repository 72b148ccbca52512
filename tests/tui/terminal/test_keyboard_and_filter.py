from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.color import Color

import loresift_tui
from loresift_tui.safe_text import UNSAFE
from loresift_tui.terminal.filter import Drawable
from loresift_tui.terminal.keyboard import Keyboard
from loresift_tui.terminal.signs import ASCII_SIGNS
from loresift_tui.terminal.traits import Traits


def heard(*chunks, pause=0.0):
    keyboard, messages = Keyboard("utf-8"), []
    for number, chunk in enumerate(chunks):
        messages += keyboard.feed(chunk, number * pause)
        messages += keyboard.feed(b"", (number + 1) * pause)
    messages += keyboard.feed(b"", 1000)
    return [
        [m.text] if isinstance(m, events.Paste) else getattr(m, "key", type(m).__name__)
        for m in messages
    ]


@pytest.mark.parametrize(
    ("sent", "keys"),
    [
        (b"j\x1b[B\x1bOA\x1bOQ\x1b[[B", ["j", "down", "up", "f2", "f2"]),
        (b"\x1b", ["escape"]),
        (b"\x1b\x1b", ["escape", "escape"]),
        (b"\x1bd\x1bd", []),
        (b"\x1bb\x1bf", ["ctrl+left", "ctrl+right"]),
        (b"\x1b[99;99d\x1b[?1;2ck", ["k"]),
        (b"\x1b[" + b"1;" * 40 + b"dk", ["k"]),
        (b"\x1b[M ddk", ["k"]),
        (b"\x1b[<0;3;3M\x1b[I", ["MouseDown", "AppFocus"]),
        ("你好".encode(), ["你", "好"]),
        (b"a\x1b[200~d\x1b[0md\r\x1b[201~b", ["a", ["d\x1b[0md\r"], "b"]),
        (b"\x1b[200~cut off", [["cut off"]]),
    ],
)
def test_bytes_become_the_same_keys_however_they_are_split(sent, keys):
    assert heard(sent) == keys
    assert heard(*(bytes([byte]) for byte in sent)) == keys


def test_escape_with_keys_typed_ahead_is_no_chord():
    assert heard(b"\x1b/d") == ["escape", "slash", "d"]


def test_a_slow_link_does_not_turn_a_sequence_or_a_paste_into_keys():
    assert heard(b"\x1b[", b"D", pause=0.5) == ["left"]
    assert heard(b"\x1b[200~d", b"d\x1b", b"[201~", pause=5) == [["dd"]]


@given(st.lists(st.binary(max_size=4) | st.sampled_from([b"\x1b", b"\x1b[", b"\x1bO", b"\x1b[<"])))
def test_the_keyboard_works_on_after_any_bytes(chunks):
    assert heard(*chunks, b"", b"zzzk", pause=2)[-1] == "k"


def drawn(text, encoding):
    drawable = Drawable(Traits(encoding, has_signs=encoding == "utf-8"))
    return drawable.apply([Segment(text)], Color(0, 0, 0))[0].text


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [("ascii", "* cafe ????~ ??"), ("latin-1", "* café ????~ ??"), ("gbk", "* cafe 代码~ ??")],
)
def test_what_an_encoding_lacks_gets_a_stand_in(encoding, expected):
    assert drawn("● cafe\u0301 代码… 👩\u200d💻", encoding) == expected


@given(
    st.text(st.characters() | st.sampled_from("\x1b\x9b\u202e\ud800\u0301●好🚀")),
    st.sampled_from(["utf-8", "ascii", "latin-1", "gbk"]),
)
def test_a_line_keeps_its_width_and_loses_its_controls(text, encoding):
    result = drawn(text, encoding)
    assert cell_len(result) == cell_len(text)
    assert not UNSAFE.search(result)
    assert result.encode(encoding).decode(encoding) == result


def test_every_sign_that_we_draw_has_a_stand_in():
    sources = (path.read_text("utf-8") for path in Path(loresift_tui.__file__).parent.rglob("*.py"))
    signs = {sign for text in sources for sign in text if "\x7f" < sign < "\u2e80"}
    assert {sign for sign in signs if not sign.isalpha()} <= ASCII_SIGNS.keys()
