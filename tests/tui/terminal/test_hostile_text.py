"""Escape sequences, bidi controls, lone surrogates and markup, wherever a store has text."""

import json
import os
import re
import sys

import pytest
from textual.filter import LineFilter

from driving import running
from loresift.sources import FORMAT_NAMES
from loresift_tui import demo
from loresift_tui.app import Loresift
from loresift_tui.safe_text import UNSAFE
from loresift_tui.views import TABS
from pty_driver import ESCAPE, Terminal
from support import LORESIFT, World

CONTROLS = "\x1b]0;owned\x07\x1b[5m\x9b5m\u202e"
POISON = f"{CONTROLS}[/][blink][@click=app.quit]"
_STRUCTURE = re.compile(r"id$|At$|^(kind|section|status|schema|origin|type|path)$", re.IGNORECASE)
_FIELD = re.compile(
    r"^( *(?:title|name|description|session|tags|refs): *\[?\"?)(?=.)", re.MULTILINE
)
_KEPT = 5

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="no such file names there")


def poisoned(value, key="", *, spare=_STRUCTURE):
    if isinstance(value, dict):
        return {name: poisoned(item, name, spare=spare) for name, item in value.items()}
    if isinstance(value, list):
        return [poisoned(item, key, spare=spare) for item in value[:_KEPT]]
    return f"{POISON}\ud800{value}" if isinstance(value, str) and not spare.search(key) else value


def poison_file(path):
    text = path.read_text("utf-8")
    if path.suffix == ".json":
        text = json.dumps(poisoned(json.loads(text)))
    elif path.suffix == ".jsonl":
        records = [json.loads(line) for line in text.splitlines()[:_KEPT]]
        wholly = poisoned(records[0], spare=re.compile("At$"))
        text = "".join(json.dumps(record) + "\n" for record in [wholly, *poisoned(records)])
    else:
        text = _FIELD.sub(lambda match: match[1] + CONTROLS, text)
        text = re.sub(r"(?m)^(#+ |- \[|```)|— ", lambda match: match[0] + CONTROLS, text)
        text += f"\n{POISON} [{POISON}]({CONTROLS}.md) [[{CONTROLS}]] `{POISON}`\n"
    path.write_text(text, "utf-8")


@pytest.fixture
def hostile(tmp_path):
    """The sample project, with a few entries in each store, in a folder with a hostile name."""
    (folder := tmp_path / f"{CONTROLS}[blink]").mkdir()
    world = World(folder)
    world.root, world.env = demo.build(world.home)
    for store in world.open().stores:
        source = store.source.path
        notes = sorted(
            {entry.path for entry in store.entries.values() if entry.path.endswith(".md")}
        )
        for path in notes[_KEPT:]:
            os.remove(path)
        for path in [source] if source.is_file() else list(source.rglob("*.*")):
            if path.suffix in (".md", ".json", ".jsonl"):
                poison_file(path)
            if path.suffix == ".md" and path.name != "MEMORY.md":
                text = re.sub(
                    r"(?m)^(id|status|kind| *type): ", rf"\1: {CONTROLS}", path.read_text("utf-8")
                )
                path.with_name(f"{CONTROLS}[blink]\n.md").write_text(text, "utf-8")
                path.with_name(f"{CONTROLS}unreadable.md").write_bytes(b"\xff")
                if sys.platform == "linux":
                    path.with_name("\udcff.md").write_text(text, "utf-8")
    return world


class Witness(LineFilter):
    """Sees each line that a widget draws."""

    def __init__(self):
        super().__init__()
        self.texts, self.obeyed = set(), set()

    def apply(self, segments, background):
        for text, style, _control in segments:
            self.texts.add(text)
            if UNSAFE.search(text) or "\n" in text or (style and (style.blink or style.link)):
                self.obeyed.add(text)
        return segments


@pytest.mark.parametrize("source", FORMAT_NAMES)
async def test_no_view_dialog_or_toast_obeys_stored_text(hostile, source, monkeypatch):
    witness = Witness()
    monkeypatch.setattr(Loresift, "get_line_filters", lambda _app: [witness])
    async with running(hostile, size=(120, 40), source=source) as ui:
        assert len(ui.project.entries()) >= 3

        async def try_out(*keys):
            for typed in keys:
                await ui.type(typed)
                while ui.in_dialog:
                    await ui.press("d" if "d discard" in ui.screen else "escape")

        async def read_every_row():
            rows = getattr(ui.view, "list", None)
            for index in range(min(len(rows.rows), 25) if rows else 0):
                rows.move_to(index)
                ui.view.read_current()
                assert ui.screen

        await read_every_row()
        ui.view.reveal([ui.project.entries()[0].key])
        await ui.settle()
        await try_out("e", "R", "R\x13", "b", "tnew\n", "p", "s", "u", "x", "d", "u", "U", "?")
        for tab in TABS[1:]:
            await ui.press(tab.keys)
            await read_every_row()
            await try_out("e", "\n")
    assert witness.obeyed == set()
    assert any("\\x1b]0;owned" in text for text in witness.texts)


def test_none_of_it_reaches_the_terminal(hostile):
    with Terminal([LORESIFT, hostile.root], size=(140, 60), env={"HOME": hostile.home}) as terminal:
        terminal.see("\\x1b]0;owned")
        for keys in ("jjjjj", "e", ESCAPE + "G2", "3", "4", "5", "6", "H", ",", "1P"):
            terminal.press(keys, quiet=0.2)
        terminal.send("q")
        assert terminal.wait() == 0
    sent = terminal.raw.decode()
    ours = r"\x1b\[[?<]?[\d;]*(\$p|[Hhlmu])|\x1b\]22;\w+\x07|\r"
    assert not UNSAFE.search(re.sub(ours, "", sent))
    assert "\x1b[5m" not in sent and "Traceback" not in sent
