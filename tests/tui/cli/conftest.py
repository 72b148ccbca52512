import gc
import io
import json
import sys
from typing import NamedTuple

import pytest

from loresift.sources import FORMAT_NAMES
from loresift_tui import demo, i18n
from loresift_tui.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str


class _Stream(io.TextIOWrapper):
    def __init__(self, content=b"", *, encoding="utf-8", terminal=False):
        super().__init__(io.BytesIO(content), encoding=encoding, newline="")
        self._terminal = terminal

    def isatty(self):
        return self._terminal

    def written(self):
        self.flush()
        return self.buffer.getvalue().decode(self.encoding)


class CommandLine:
    """`main` in this process, which is many times quicker than starting another."""

    def __call__(self, *arguments, input="", terminal=False, encoding="utf-8"):
        out, err = _Stream(encoding=encoding, terminal=terminal), _Stream(encoding=encoding)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(
                sys, "stdin", _Stream(input.encode() if isinstance(input, str) else input)
            )
            patch.setattr(sys, "stdout", out)
            patch.setattr(sys, "stderr", err)
            try:
                status = main(list(map(str, arguments)))
            except SystemExit as exit:
                status = exit.code
        return Ran(status, out.written(), err.written())

    def json(self, *arguments, input=""):
        ran = self(*arguments, "--json", input=input)
        assert ran.status == 0, ran.err
        return json.loads(ran.out)


@pytest.fixture
def cli():
    yield CommandLine()
    gc.unfreeze()
    i18n.set_language("en")


@pytest.fixture(params=FORMAT_NAMES)
def source(request):
    return request.param


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """The sample project, as the working folder, with its home as the user's."""
    root, env = demo.build(tmp_path / "sample")
    monkeypatch.setenv("HOME", str(env.home))
    monkeypatch.setenv("USERPROFILE", str(env.home))
    monkeypatch.chdir(root)
    return root
