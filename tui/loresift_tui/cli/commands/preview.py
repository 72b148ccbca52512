"""`loresift preview`"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from msgspec.structs import replace

from loresift.project import Project
from loresift.selection import HOST_CAPS, Selection
from loresift.stores.store import Store
from loresift.units import parse_time
from loresift_tui.cli.entries import MARK_STYLES
from loresift_tui.cli.opening import open_from
from loresift_tui.cli.options import count, examples
from loresift_tui.cli.output import note, print_json, print_text, stored
from loresift_tui.cli.table import Span, print_table
from loresift_tui.i18n import _
from loresift_tui.labels import store_label
from loresift_tui.marks import GLYPHS
from loresift_tui.wording import say
from loresift_tui.wording.amounts import amount, share


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--request", metavar="TEXT", help=_("what you would ask the agent"))
    parser.add_argument("--host", choices=tuple(HOST_CAPS), help=_("as it is sent to this host"))
    parser.add_argument("--budget", type=count, metavar="N", help=_("try another budget"))
    parser.add_argument("--at", type=_time, metavar="ISO-TIME", help=_("try another time"))
    parser.add_argument(
        "--why", action="store_true", help=_("list every entry with its reason, not the text")
    )
    examples(
        parser,
        "loresift preview",
        "loresift preview --budget 8000 --why",
        'loresift preview --source atoms --request "add a refund endpoint"',
    )


def run(args: Namespace) -> int:
    project = open_from(args)
    selections = [(store, _select(store, args)) for store in project.stores]
    if args.json:
        print_json([_as_json(store, selection) for store, selection in selections])
        return 0
    if not selections:
        note(_("No memories yet. Try: loresift add TEXT"))
    for store, selection in selections:
        if args.why:
            headings = ("", _("id"), _("title"), _("cost"), _("reason"))
            print_table(headings, _reasons(store, selection), cut=2)
        elif selection.text:
            print_text(stored(selection.text).removesuffix("\n"))
        note(_summary(project, store, selection))
    return 0


def _time(word: str) -> int:
    if (time := parse_time(word, guess=False)) is None:
        raise ArgumentTypeError(
            _("“{value}” is not a time such as 2026-03-02T08:15:00Z").format(value=word)
        )
    return time


def _select(store: Store, args: Namespace) -> Selection:
    given = {"now": args.at, "host": args.host, "request": args.request, "budget": args.budget}
    wishes = {name: value for name, value in given.items() if value is not None}
    return store.select(replace(store.ask(), **wishes))


def _as_json(store: Store, selection: Selection) -> dict[str, Any]:
    return {
        "store": store.name,
        "source": store.source.format,
        "project": store.source.project,
        "ids": selection.ids,
        "text": selection.text,
        "used": selection.used,
        "budget": selection.budget,
        "unit": selection.unit,
        "exact": selection.exact,
        "notes": [say(reason) for reason in selection.notes],
    }


def _reasons(store: Store, selection: Selection) -> list[list[Span]]:
    place = {id: position for position, id in enumerate(selection.ids)}
    rows: list[list[Span]] = []
    for entry in sorted(store.ranked(), key=lambda entry: place.get(entry.id, len(place))):
        mark, explanation = selection.mark(entry), selection.explain(entry)
        rows.append(
            [
                (GLYPHS[mark], MARK_STYLES[mark]),
                (entry.id, "cyan"),
                stored(entry.label),
                (amount(explanation.cost, selection.unit), "dim"),
                say(explanation.reason),
            ]
        )
    return rows


def _summary(project: Project, store: Store, selection: Selection) -> str:
    counts = _("{sent:,} of {total:,} reach the agent")
    parts = [
        store_label(project, store),
        counts.format(sent=len(selection.ids), total=len(store.entries)),
        share(selection.used, selection.budget, selection.unit),
        *[_("an estimate")] * (not selection.exact),
    ]
    return "\n".join([" · ".join(parts), *map(say, selection.notes)])
