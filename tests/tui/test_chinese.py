"""The Chinese catalogue is whole and sound, and the app and the commands really speak it."""

import argparse
import inspect
import os
import re
import string
import subprocess

import pytest
from rich.cells import cell_len

import translations
from driving import running
from loresift.storage.settings import UserSettings
from loresift_tui import demo, i18n
from loresift_tui.cli.argparse_words import WORDS
from loresift_tui.cli.commands import COMMANDS
from loresift_tui.cli.parsing import parse
from loresift_tui.text.spans import para, wrap
from loresift_tui.views import TABS
from loresift_tui.wording.outcomes import quoted
from support import LORESIFT

HAN = "[\u4e00-\u9fff]"
ROOT = translations.SOURCE.parents[1]


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    i18n.set_language("en")


@pytest.fixture(scope="module")
def pairs():
    """Each message with its Chinese, which has one form for any count and so follows the plural."""
    return [
        (message.id[-1] if message.pluralizable else message.id, translations.text_of(message))
        for message in translations.committed()
        if message.id
    ]


def placeholders(text):
    braced = {field[1:] for field in string.Formatter().parse(text) if field[1] is not None}
    return braced | set(re.findall(r"%(?:\(\w+\))?[sr]", text))


def test_every_message_is_translated_and_compiled():
    catalog = translations.updated()
    assert len(catalog) > 1000
    assert translations.untranslated(catalog) == []
    assert translations.MO.read_bytes() == translations.as_mo(catalog), "run make translations"
    lines = translations.PO.read_bytes().splitlines()
    assert lines == translations.as_po(catalog).splitlines(), "run make translations"


def test_translations_keep_their_placeholders_and_format_specs(pairs):
    assert [pair for pair in pairs if placeholders(pair[0]) != placeholders(pair[1])] == []


def test_translations_keep_options_and_the_names_of_settings_and_files(pairs):
    literal = re.compile(r"--[a-z-]+|\b[a-z]+[A-Z]\w+|\b\w+\.md\b")
    lost = [
        (word, chinese)
        for english, chinese in pairs
        for word in literal.findall(english)
        if word not in chinese
    ]
    assert lost == []


def test_translations_are_punctuated_and_spaced_as_chinese(pairs):
    slip = re.compile(rf"{HAN}[A-Za-z0-9,.;:!?(]|[A-Za-z0-9)]{HAN}|{HAN} {HAN}|[，。：；] ")
    assert [chinese for _english, chinese in pairs if slip.search(chinese)] == []


def test_argparse_spells_its_words_as_the_catalogue_does():
    source = inspect.getsource(argparse)
    assert [words for words in WORDS if words not in source] == []


@pytest.mark.parametrize("width", range(9, 20))  # the widest word, with its brackets, is 9
def test_no_line_starts_with_closing_or_ends_with_opening_punctuation(width):
    text = "上限是 200 行（现有 206），请看 a.md。它说：“可以”，然后（Agent）退出。"
    lines = ["".join(words for words, _ink in line) for line in wrap(para(text), width)]
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert not any(re.search("^[，。：）”]|[（“]$", line) for line in lines), lines


def test_a_quoted_title_is_cut_by_its_width():
    assert quoted("顺丰面单接口限流", 16) == "“顺丰面单接口限流”"
    assert quoted("顺丰面单接口限流", 10) == "“顺丰面单…”"


@pytest.mark.parametrize("command", [None, *COMMANDS])
def test_help_is_chinese_and_its_options_fit_the_terminal(command, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    i18n.set_language("zh_CN")
    with pytest.raises(SystemExit):
        parse(command, ["--help"])
    text = capsys.readouterr().out
    assert text.startswith("用法： loresift")
    options = text.split("\n选项：\n")[1].split("\n示例：\n")[0]
    assert "显示这份帮助" in options
    assert max(cell_len(line) for line in options.splitlines() if re.search(HAN, line)) <= 60


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("utf-8", "缺少必需的参数"), ("gbk", "缺少必需的参数"), ("ascii", "arguments are required")],
)
def test_a_command_speaks_chinese_where_that_can_be_printed(encoding, words):
    variables = os.environ | {"LANG": "zh_CN.UTF-8", "PYTHONIOENCODING": encoding}
    ran = subprocess.run([LORESIFT, "show"], env=variables, capture_output=True)
    assert ran.returncode == 2
    assert words in ran.stderr.decode(encoding)


async def screens(ui, tabs):
    found = {}
    for tab in tabs:
        await ui.press(tab.keys)
        found[tab.name] = ui.screen
    return found


async def surveyed(ui):
    await ui.until(lambda: "doctor" in ui.app.screen.survey.counts)
    await ui.settle()


async def switch(ui, name):
    await ui.type(f"L{name}\n")


async def test_switching_changes_every_view_at_once_and_is_remembered(world, tmp_path):
    root, world.env = demo.build(tmp_path / "sample")
    i18n.set_language("zh_CN")
    async with running(world, root) as ui:
        await surveyed(ui)
        born_chinese = await screens(ui, TABS)

    i18n.set_language("en")
    async with running(world, root) as ui:
        await surveyed(ui)
        for tab in TABS:
            await switch(ui, "English")
            await ui.press(tab.keys)
            english = ui.screen
            await switch(ui, "中文")
            assert ageless(english) != ageless(ui.screen) == ageless(born_chinese[tab.name])
        # A view that was behind at the time has changed too.
        await switch(ui, "English")
        await screens(ui, TABS)
        await switch(ui, "中文")
        for name, screen in (await screens(ui, TABS)).items():
            assert ageless(screen) == ageless(born_chinese[name])
    assert i18n.choose_language(UserSettings(world.env), {"LANG": "en_US.UTF-8"}) == "zh_CN"


def ageless(screen):
    """Minutes may pass between two screens."""
    return re.sub(r"\d+(?= ?分钟)", "", screen)


def test_the_chinese_readme_has_the_same_links_and_commands():
    def skeleton(name):
        text = (ROOT / name).read_text(encoding="utf-8")
        links = re.findall(r"\]\((docs/.*?)\)", text)
        commands = re.findall(r"(?m)^((?:make|pipx|loresift)\b[ -~]*?) *(?:#.*)?$", text)
        return links, commands, len(re.findall(r"(?m)^(?:## |- |\| )", text))

    assert skeleton("README.zh-CN.md") == skeleton("README.md")
