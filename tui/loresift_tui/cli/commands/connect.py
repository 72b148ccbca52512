"""`loresift connect`"""

import os
import shutil
import sys
import sysconfig
from argparse import ArgumentParser, Namespace

from loresift.selection import HOST_CAPS
from loresift_tui.cli.options import examples
from loresift_tui.i18n import N_, _
lazy from loresift.agent.connect import Connecting, plan_connection
lazy from loresift.env import Env
lazy from loresift.fields import is_true
lazy from loresift_tui.cli.diffs import print_diff
lazy from loresift_tui.cli.output import note, print_json, print_text
lazy from loresift_tui.wording import say

_TITLES = {"claude": "Claude Code", "codex": "Codex CLI", "dsh": "DeepSeek Harness"}
_NEXT_STEPS = {
    "claude": N_("Start Claude Code here, and approve the loresift server when it asks."),
    "codex": N_("Start Codex here, trust the project, and trust the new hooks in /hooks."),
    "dsh": N_("Start DSH again. Like any plugin, ours runs outside its shell sandbox."),
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "host", choices=sorted(HOST_CAPS), help=_("Claude Code, Codex CLI or DeepSeek Harness")
    )
    parser.add_argument("-y", "--yes", action="store_true", help=_("make the change unasked"))
    parser.add_argument("--remove", action="store_true", help=_("disconnect this project"))
    examples(
        parser,
        "loresift connect claude",
        "loresift connect dsh --source atoms --yes",
        "loresift connect codex --remove",
    )


def run(args: Namespace) -> int:
    env, program = Env.of_user(), _program()
    plan = plan_connection(
        env,
        args.path,
        args.host,
        program,
        args.source,
        remove=args.remove,
        on_path=_is_on_path(program),
    )
    needed = plan.changes_anything
    if not args.json:
        _show(plan)
    for reason in plan.notes:
        note(say(reason))
    made = needed and (args.yes or (not args.json and _agrees()))
    if made:
        plan.apply()
    names = {"host": _TITLES[plan.host], "root": plan.root, "format": plan.format}
    if args.json:
        about = {"host": plan.host, "project": str(plan.root), "source": plan.format}
        print_json({**about, "files": [str(write.path) for write in plan.writes], "changed": made})
    if needed and not made:
        note(_("Nothing was changed. To make this change, add --yes."))
        return 1
    if not args.json and plan.format is None:
        print_text(_("{host} is not connected to {root}.").format(**names))
    elif not args.json:
        print_text(_("{host} is connected to the {format} store of {root}.").format(**names))
        if plan.writes:
            print_text(_(_NEXT_STEPS[plan.host]))
    return 0


def _program() -> str:
    """This very command, by a path that works whatever a host's PATH is."""
    beside = shutil.which("loresift", path=sysconfig.get_path("scripts"))
    found = shutil.which("loresift", path=os.path.dirname(sys.argv[0])) or beside
    return os.path.abspath(found) if found else "loresift"


def _is_on_path(program: str) -> bool:
    """In every shell, and not only while its virtual environment is active."""
    found = shutil.which("loresift")
    # On Windows the search begins in the working folder, where a repository could plant one.
    if not found or sys.platform == "win32" or os.path.realpath(found) != os.path.realpath(program):
        return False
    folder = os.path.realpath(os.path.dirname(found))
    return folder != os.path.realpath(sysconfig.get_path("scripts"))


def _show(plan: Connecting) -> None:
    for write in plan.writes:
        before, after = (
            None if data is None else data.decode("utf-8-sig")
            for data in (write.before, write.after)
        )
        print_diff(str(write.path), before, after)


def _agrees() -> bool:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return False
    try:
        return is_true(input(_("Make this change? [y/N] ")).strip())
    except EOFError:
        return False
