"""`loresift update ID`"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

from loresift.change import RETIRE, Act, Change, Supersede, Update
from loresift.entry import Entry
from loresift.fields import Field
from loresift.stores.store import Store
from loresift_tui.cli.forms import add_field_options, body_from, given_fields, tags_in
from loresift_tui.cli.opening import open_from
from loresift_tui.cli.options import examples, text
from loresift_tui.cli.results import report_entry
from loresift_tui.i18n import _

_CHANGES = (
    *("title", "body", "tag", "add_tag", "remove_tag", "ref", "kind", "set"),
    *("status", "pin", "superseded_by"),
)
_RETIRED = "retired"
"""Stands for whatever the format calls an entry that is kept but not sent."""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help=_("as list or search gives it"))
    parser.add_argument("--body", type=text, metavar="B", help=_("the body; - reads it from input"))
    add_field_options(parser)
    for option, help in (("--add-tag", _("one more tag")), ("--remove-tag", _("one tag less"))):
        parser.add_argument(option, type=text, action="append", default=[], metavar="T", help=help)
    parser.add_argument("--status", metavar="S", help=_("active, retired, or one of the format's"))
    parser.add_argument(
        "--pin", action=BooleanOptionalAction, help=_("put it first in the context")
    )
    parser.add_argument("--superseded-by", metavar="ID", help=_("the entry that replaces it"))
    examples(
        parser,
        "loresift update p4w7c2 --title 'Migrate, then seed' --add-tag setup",
        "loresift update p4w7c2 --status stale --no-pin",
        "loresift update 9f3b2c71 --source memoir --set importance=5",
    )


def run(args: Namespace) -> int:
    if all(getattr(args, name) in (None, []) for name in _CHANGES):
        args.parser.error(_("say what to change, such as --title, --body, --status or --pin"))
    body = None if args.body is None else body_from(args.body)
    project = open_from(args)
    entry = project.find(args.id)
    store = project.store(entry.store)
    fields = _fields(args, store, entry) | ({} if body is None else {"body": body})
    status = None if args.status is None else _status(args.status, store)
    if status and status != _RETIRED and not args.superseded_by:
        fields["status"] = status
    changes: list[Change] = [Update(store.key, entry.id, fields, entry)]
    if args.superseded_by:
        changes.append(Supersede(store.key, entry.id, args.superseded_by))
    elif status == _RETIRED:
        changes.append(Act(store.key, entry.id, RETIRE))
    return report_entry(args, project, project.apply(changes, atomic=True))


def _fields(args: Namespace, store: Store, entry: Entry) -> dict[str, Any]:
    fields = given_fields(args, store, store.fields(entry))
    if args.add_tag or args.remove_tag:
        unwanted = {tag.casefold() for tag in tags_in(args.remove_tag)}
        tags = dict.fromkeys((*fields.get("tags", entry.tags), *tags_in(args.add_tag)))
        fields["tags"] = tuple(tag for tag in tags if tag.casefold() not in unwanted)
    if args.pin is not None:
        fields["pinned"] = args.pin
    return fields


def _status(typed: str, store: Store) -> str:
    """Checked here, as a format with no such field would take any misspelling for "retire"."""
    choices = tuple(dict.fromkeys((*store.source.traits.statuses, _RETIRED)))
    field = Field("status", "choice", choices=choices)
    status: str = field.parse(typed)
    field.check(status)
    return status
