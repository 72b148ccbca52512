"""`loresift settings [NAME [VALUE]]`"""

from argparse import ArgumentParser, Namespace
from typing import Any

from loresift.project import Project
from loresift.reason import Refusal
from loresift_tui.cli.opening import load
from loresift_tui.cli.options import examples, text
from loresift_tui.cli.output import note, print_json
from loresift_tui.cli.results import report_trouble
from loresift_tui.cli.table import Span, print_table
from loresift_tui.editing.field_text import as_text
from loresift_tui.i18n import _
from loresift_tui.setting_list import Listed, list_settings
from loresift_tui.wording import say
from loresift_tui.wording.outcomes import say_moves


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help=_("only this setting"))
    parser.add_argument("value", nargs="?", type=text, metavar="VALUE", help=_("its new value"))
    parser.add_argument("--reset", action="store_true", help=_("go back to its default"))
    examples(
        parser,
        "loresift settings",
        "loresift settings maxInjectBytes 24000",
        "loresift settings maxInjectBytes --reset",
    )


def run(args: Namespace) -> int:
    if args.reset and (args.name is None or args.value is not None):
        args.parser.error(_("--reset takes a NAME and no VALUE"))
    project = load(args)
    found = _settings(project, args.name)
    if args.reset or args.value is not None:
        if status := _change(project, found, args.value):
            return status
        project.refresh()
        found = _settings(project, args.name)
    if args.json:
        print_json([_as_json(listed) for listed in found])
        return 0
    rows: list[list[Span]] = [
        [
            (owner, "dim"),
            (name, "cyan"),
            as_text(setting.field, setting.value),
            (say(setting.origin), "dim"),
        ]
        for owner, name, setting, _store in found
    ]
    print_table((_("store"), _("setting"), _("value"), _("from")), rows, cut=None)
    return 0


def _settings(project: Project, name: str | None) -> list[Listed]:
    found = list_settings(project, project.stores)
    named = [listed for listed in found if name is None or listed.name.lower() == name.lower()]
    if name is not None and not named:
        names = list(dict.fromkeys(listed.name for listed in found))
        raise Refusal("settings.unknown", name=name, choices=names)
    return named


def _change(project: Project, found: list[Listed], typed: str | None) -> int:
    if len(found) > 1:
        raise Refusal("store.ambiguous", choices=[listed.store.name for listed in found])
    setting = found[0].setting
    outcome = project.apply(
        [found[0].change(None if typed is None else setting.field.parse(typed))]
    )
    if moves := say_moves(outcome.moves):
        note(" · ".join(moves))
    return report_trouble(outcome)


def _as_json(listed: Listed) -> dict[str, Any]:
    _owner, name, setting, store = listed
    return {
        "store": store.name,
        "source": store.source.format,
        "name": name,
        "value": setting.value,
        "default": setting.field.default,
        "origin": setting.origin.code,
        "from": say(setting.origin),
        "editable": setting.record is not None,
        "needs_restart": setting.needs_restart,
    }
