"""`loresift add TEXT`"""

from argparse import ArgumentParser, Namespace

from loresift.change import Add
from loresift.entry import ACTIVE, Draft
from loresift_tui.cli.forms import add_field_options, body_from, given_fields
from loresift_tui.cli.opening import open_from
from loresift_tui.cli.options import examples, text
from loresift_tui.cli.output import note
from loresift_tui.cli.results import report_entry
from loresift_tui.i18n import _


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "text", type=text, metavar="TEXT", help=_("the body; - reads it from input")
    )
    add_field_options(parser)
    parser.add_argument("--pin", action="store_true", help=_("put it first in the context"))
    parser.add_argument("--supersedes", metavar="ID", help=_("the entry that it replaces"))
    parser.add_argument("--force", action="store_true", help=_("add it even if it is a duplicate"))
    examples(
        parser,
        'loresift add "Prices are whole cents" --tag money --ref shop/money.py --pin',
        'loresift add "Staging listens on 8443" --supersedes p4w7c2',
        "git log -1 --format=%B | loresift add - --title 'Why we left Celery'",
    )


def run(args: Namespace) -> int:
    body = body_from(args.text)
    project = open_from(args)
    # A successor belongs with the entry that it replaces.
    replaced = project.find(args.supersedes) if args.supersedes else None
    store = project.store(replaced.store) if replaced else project.destination()
    values = {"body": body, "pinned": args.pin} | given_fields(args, store, store.fields())
    common = {name: values.pop(name) for name in Draft.__struct_fields__ if name in values}
    is_new = not store.snapshot.exists
    draft = Draft(**common, extra=values)
    change = Add(store.key, draft, args.supersedes, args.force)
    outcome = project.apply([change], "supersede" if replaced else "add")
    status = report_entry(args, project, outcome)
    if is_new and outcome.step:
        note(_("Created the store {path}").format(path=store.source.path))
    for refusal in outcome.refusals:
        if refusal.reason.code == "entry.duplicate" and refusal.entry:
            if refusal.entry.status == ACTIVE:
                hint = _("Replace it with --supersedes {id}, or keep both with --force.")
            else:
                hint = _("It is retired. Bring it back with: loresift act restore {id}")
            note(hint.format(id=refusal.entry.id))
    return status
