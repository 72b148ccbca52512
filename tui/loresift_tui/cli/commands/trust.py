"""`loresift trust [TARGET]`"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from loresift.env import Env
from loresift.reason import Refusal
from loresift.storage.settings import UserSettings
from loresift_tui.cli.options import examples, text
from loresift_tui.cli.output import print_json, print_text
from loresift_tui.i18n import _
from loresift_tui.safe_text import one_line


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "target",
        nargs="?",
        type=text,
        metavar="TARGET",
        help=_("a folder or a file (default: list those that are trusted)"),
    )
    parser.add_argument("--remove", action="store_true", help=_("stop trusting it"))
    examples(parser, "loresift trust ~/notes/shared-lore", "loresift trust --remove ~/notes/old")


def run(args: Namespace) -> int:
    user = UserSettings(Env.of_user())
    if args.target:
        target = Path(args.path, args.target).resolve()
        done = _remove(user, target) if args.remove else _approve(user, target)
        lines = [done.format(target=target)]
    elif args.remove:
        args.parser.error(_("--remove needs a TARGET"))
    else:
        lines = user.strings("trust", "targets")
    if args.json:
        print_json(user.strings("trust", "targets"))
    else:
        for line in lines:
            print_text(one_line(line))
    return 0


def _approve(user: UserSettings, target: Path) -> str:
    user.approve(target)
    return _("Links may now lead to {target}")


def _remove(user: UserSettings, target: Path) -> str:
    trusted = user.strings("trust", "targets")
    if str(target) not in trusted:
        raise Refusal("command.not-trusted", target=str(target))
    user.save(["trust"], {"targets": [other for other in trusted if other != str(target)]})
    return _("Links may no longer lead to {target}")
