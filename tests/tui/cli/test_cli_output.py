"""Usage, exit status, and what reaches a terminal or a pipe."""

import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from rich.cells import cell_len

from loresift import __version__
from loresift.storage.settings import UserSettings
from loresift_tui.cli import parsing
from loresift_tui.cli.commands import COMMANDS
from loresift_tui.cli.progress import progress
from loresift_tui.i18n import choose_language
from support import LORESIFT

HOSTILE = "red \x1b[31m \x1b]0;title\x07 \x9b2J \u202e \ud83d [bold]x[/a/b]"
STYLE = re.compile(r"\x1b\[[0-9;]*m")


@pytest.mark.parametrize("name", [None, *COMMANDS])
def test_every_example_in_the_help_is_right_usage(cli, name):
    ran = cli(*filter(None, [name, "--help"]))
    assert ran.status == 0 and ran.out.startswith("usage: loresift")
    for line in re.findall(r"loresift ((?:'[^']*'|[^|>\n])*)", ran.out.partition("examples:")[2]):
        if line.strip() != "forget" and "--help" not in line:
            assert parsing.parse(*parsing.split(shlex.split(line, comments=True)))


@pytest.mark.parametrize(
    "words",
    [
        "lsit", "list --nope", "search", "show", "update abc", "search x --limit -1",
        "list --source nope", "preview --at soon", "preview --budget lots", "update a --set x",
        "settings --reset", "--demo somewhere", "add \udcff",
    ],
    ids=ascii,
)  # fmt: skip
def test_wrong_usage_exits_with_2(cli, words):
    ran = cli(*words.split())
    assert (ran.status, ran.out) == (2, "") and "--help" in ran.err


def test_a_hook_never_blocks_the_agent_for_wrong_usage(cli):
    assert cli("hook", "--nope").status == 0


def test_version(cli):
    assert cli("--version").out == f"loresift {__version__}\n"


@pytest.mark.parametrize("words", [[], ["--demo"]])
def test_without_a_terminal_the_app_points_to_list(cli, words):
    ran = cli(*words)
    assert ran.status == 1 and "loresift list" in ran.err


def test_a_missing_folder_is_named(cli):
    ran = cli("list", "-C", "no/such")
    assert ran.status == 1 and "no/such" in ran.err


@pytest.mark.parametrize("terminal", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8", "ascii", "gbk"])
def test_stored_text_never_drives_the_terminal(cli, terminal, encoding):
    record = {"id": "a" * 12, "title": HOSTILE, "body": HOSTILE + " 金额", "tags": [HOSTILE]}
    cli.json("import", "-", "--source", "memoir", input=json.dumps(record))
    (entry,) = cli.json("list")
    assert entry["body"] == record["body"]
    id = entry["id"]
    for words in (
        *(["list"], ["search", "red"], ["show", id], ["preview"], ["preview", "--why"]),
        *(
            ["history", "--diff"],
            ["review"],
            ["export"],
            ["show", HOSTILE],
            ["list", f"--{HOSTILE}"],
        ),
        *(["update", id, "--pin"], ["forget", id, "--dry-run"], ["forget", id], ["undo"]),
    ):
        ran = cli(*words, terminal=terminal, encoding=encoding)
        text = ran.out + ran.err
        assert text and "\x1b[31m " not in text, words
        assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", STYLE.sub("", text)), words
    shown = cli("show", id, "--json", terminal=terminal, encoding=encoding).out
    assert json.loads(shown)["body"] == record["body"] and "\x9b" not in shown
    assert "[bold]x[/a/b]" in cli("show", id, terminal=terminal, encoding=encoding).out


def test_a_terminal_gets_masked_secrets_and_a_pipe_the_true_text(cli, shop):
    assert "Fake4Demo9Only7x" in cli("show", "s3c0rt").out
    for words in (["show", "s3c0rt"], ["preview"]):
        assert "Fake4Demo9Only7x" not in cli(*words, terminal=True).out


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
def test_a_table_fits_the_terminal_with_straight_columns(cli, shop, monkeypatch, encoding):
    monkeypatch.setenv("COLUMNS", "80")
    out = cli("list", "--source", "lore", terminal=True, encoding=encoding).out
    rows = STYLE.sub("", out).splitlines()[:-1]
    assert max(map(cell_len, rows)) <= 80
    assert len({cell_len(row.rpartition(" ")[0]) for row in rows}) == 1


def test_a_reader_that_leaves_early_is_no_failure(shop):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([LORESIFT, "export"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_an_export_to_a_full_disk_fails_with_the_cause(shop):
    with open("/dev/full", "wb") as full:
        done = subprocess.run([LORESIFT, "export"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "space" in done.stderr


@pytest.mark.parametrize("words", [["search", "refund"], ["list"], ["show", "p4w7c2"]])
def test_piped_output_loads_neither_textual_nor_rich(shop, words):
    command = [sys.executable, "-X", "importtime", "-m", "loresift_tui", *words]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert done.stdout and not re.search(r"\| +(rich|textual)\b", done.stderr)


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completes_commands_and_options(cli):
    script = cli("completion", "bash").out
    for typed, expected in (("loresift sea", "search"), ("loresift add --sup", "--supersedes")):
        probe = f"COMP_WORDS=({typed}); COMP_CWORD={typed.count(' ')}; _shtab_loresift"
        done = subprocess.run(
            ["bash"],
            input=f"{script}\n{probe}; echo ${{COMPREPLY[*]}}",
            capture_output=True,
            text=True,
        )
        assert done.stdout.split() == [expected]


@pytest.mark.parametrize(
    ("setting", "variables", "expected"),
    [
        (None, {"LANG": "zh_CN.UTF-8"}, "zh_CN"),
        (None, {"LANG": "de_DE.UTF-8"}, "en"),
        (None, {"LANG": "zh_CN.GBK", "LC_ALL": "C", "LANGUAGE": "zh"}, "en"),
        (None, {"LANG": "en_US.UTF-8", "LANGUAGE": "de:zh_CN:en"}, "zh_CN"),
        ("en", {"LANG": "zh_CN.UTF-8"}, "en"),
        ("zh_CN", {"LANG": "C"}, "zh_CN"),
        (7, {"LC_MESSAGES": "zh_SG", "LANG": "en_US"}, "zh_CN"),
    ],
)
def test_the_language_is_the_settings_else_the_locales(world, setting, variables, expected):
    user = UserSettings(world.env)
    user.save(["app"], {"language": setting})
    assert choose_language(user, variables) == expected


def test_json_is_the_same_in_every_language(cli, shop, monkeypatch):
    english = cli.json("show", "p4w7c2"), cli.json("review"), cli.json("settings")
    monkeypatch.setenv("LANG", "zh_CN.UTF-8")
    assert (cli.json("show", "p4w7c2"), cli.json("review"), cli.json("settings")) == english


def test_the_manual_names_every_command_and_its_python_example_runs(capsys):
    manual = (Path(__file__).parents[3] / "docs/commands.md").read_text("utf-8")
    assert [name for name in COMMANDS if f"`{name}" not in manual] == []
    exec(manual.partition("```python")[2].partition("```")[0], {})
    assert "Prices are whole cents full" in capsys.readouterr().out


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("line", "status"),
    [("list >&-", 0), ("add - <&-", 1), ("""import <(echo '{"body": "One"}')""", 0)],
)
def test_closed_streams_and_process_substitution(line, status):
    done = subprocess.run(["bash", "-c", f'"$0" {line}', LORESIFT], capture_output=True, text=True)
    assert done.returncode == status and "Traceback" not in done.stderr


def test_long_work_shows_progress_on_a_terminal_only_and_wipes_it(monkeypatch):
    drawn = threading.Event()

    class Terminal(io.StringIO):
        def isatty(self):
            return True

        def flush(self):
            drawn.set()

    with progress("Reading") as count:
        assert count is None
    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    with progress("Reading") as count:
        count(1500, 10_000)
        assert drawn.wait(30)
    *frames, wiped, rest = screen.getvalue().split("\r")
    assert frames[-1].endswith("Reading 1,500/10,000")
    assert wiped.isspace() and len(wiped) >= len(frames[-1]) and rest == ""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere file names are always Unicode")
def test_file_names_are_utf8_in_a_locale_that_is_not(cli):
    first = cli.json("add", "价格用整数", "--source", "claude")
    variables = {**os.environ, "LC_ALL": "C"}

    def run(*words):
        done = subprocess.run([LORESIFT, *words, "--json"], env=variables, capture_output=True)
        return json.loads(done.stdout)

    assert run("list") == [first]
    assert run("doctor") == []
    assert run("add", "先迁移再导入") in cli.json("list")
