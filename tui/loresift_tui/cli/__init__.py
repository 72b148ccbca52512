"""The `loresift` command. It imports only what the chosen command needs."""

import gc
import sys
from collections.abc import Sequence

from loresift_tui.cli import parsing
from loresift_tui.cli.commands import load
lazy from loresift.env import Env
lazy from loresift.reason import Refusal, why
lazy from loresift.storage.settings import UserSettings
lazy from loresift_tui import i18n
lazy from loresift_tui.cli import output

_INTERRUPTED = 130
_LONG_LIVED = ("mcp", None)


def main(arguments: Sequence[str] | None = None) -> int:
    """0: done. 1: refused, failed, or findings under `--check`. 2: wrong usage."""
    name, words = parsing.split(sys.argv[1:] if arguments is None else arguments)
    # Collecting costs a short run more time than the memory that it would free is worth.
    gc.disable()
    try:
        return _hook(words) if name == "hook" else _run(name, words)
    except KeyboardInterrupt:
        return _INTERRUPTED
    finally:
        gc.freeze()
        gc.enable()


def _hook(words: Sequence[str]) -> int:
    """An agent waits for it at every prompt, and takes status 2 as an order to block that."""
    try:
        args = parsing.parse("hook", words)
    except SystemExit:
        return 0
    return load("hook").run(args)


def _run(name: str | None, words: Sequence[str]) -> int:
    output.prepare_streams()
    env = Env.of_user()
    language = i18n.choose_language(UserSettings(env), env.variables)
    own_name = i18n.LANGUAGES[language]
    is_printable = output.encodable(own_name) == own_name
    i18n.set_language(language if is_printable and "--json" not in words else "en")
    args = parsing.parse(name, words)
    command = load(name)
    if name in _LONG_LIVED:
        gc.freeze()
        gc.enable()
    try:
        return command.run(args)
    except Refusal as refusal:
        output.complain(refusal.reason)
    except OSError as error:
        output.complain(why("command.failed", cause=str(error)))
    return 1
