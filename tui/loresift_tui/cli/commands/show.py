"""`loresift show ID`"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from loresift.entry import Entry
from loresift.project import Project
from loresift.project.exchange import as_json
from loresift.review import masked
from loresift.stores.refs import ref_exists
from loresift.stores.store import Store
from loresift.units import iso
from loresift_tui.cli.entries import MARK_STYLES
from loresift_tui.cli.opening import open_from
from loresift_tui.cli.options import examples
from loresift_tui.cli.output import on_terminal, print_json, stored
from loresift_tui.cli.table import Span, print_lines
from loresift_tui.i18n import _, aside, caption, enumeration
from loresift_tui.labels import store_label
from loresift_tui.marks import GLYPHS
from loresift_tui.safe_text import masked_path, one_line
from loresift_tui.wording import name_of, say
from loresift_tui.wording.amounts import age, amount


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help=_("as list or search gives it"))
    examples(parser, "loresift show p4w7c2", "loresift show team_roster --store reviewer --json")


def run(args: Namespace) -> int:
    project = open_from(args)
    entry = project.find(args.id)
    store = project.store(entry.store)
    if args.json:
        wording = {"explanation": say(project.explain(entry).reason), "verbs": store.verbs(entry)}
        print_json(as_json(project, [entry])[0] | wording)
    else:
        print_lines(_lines(project, store, entry))
    return 0


def _lines(project: Project, store: Store, entry: Entry) -> Iterator[list[Span]]:
    text = masked(entry) if on_terminal() else entry
    if entry.title:
        yield [(one_line(stored(text.title)), "bold")]
    for name, value in _facts(project, store, entry):
        if value:
            yield [(caption(name), "dim"), one_line(stored(value))]
    if entry.body:
        yield []
        yield [stored(text.body)]
    mark, explanation = project.injection(entry), project.explain(entry)
    cost = amount(explanation.cost, store.selection().unit)
    yield []
    yield [(GLYPHS[mark], MARK_STYLES[mark]), f" {say(explanation.reason)}", (aside(cost), "dim")]
    if explanation.sees:
        yield [(caption(_("Agent sees")), "dim"), stored(explanation.sees)]


def _facts(project: Project, store: Store, entry: Entry) -> Iterator[tuple[str, str]]:
    yield _("id"), entry.id
    yield _("store"), store_label(project, store)
    yield _("file"), masked_path(entry) if on_terminal() else entry.path
    yield name_of("kind"), name_of(entry.kind)
    yield name_of("status"), enumeration(map(name_of, [entry.status] + ["pinned"] * entry.pinned))
    yield name_of("superseded_by"), entry.superseded_by or ""
    replaced = (other.id for other in store.entries.values() if other.superseded_by == entry.id)
    yield _("replaces"), enumeration(replaced)
    yield name_of("tags"), enumeration(entry.tags)
    yield name_of("refs"), enumeration(_ref(store, ref) for ref in entry.refs)
    for name, value in entry.extra.items():
        yield name_of(name), "" if value is None else str(value)
    yield _("origin"), name_of(entry.origin)
    yield _("session"), entry.session or ""
    for name, time in ((_("created"), entry.created), (_("updated"), entry.updated)):
        yield name, iso(time) + aside(age(time, project.env.clock())) if time else ""


def _ref(store: Store, ref: str) -> str:
    gone = ref_exists(store.source.root, ref) is False
    return _("{ref} (gone)").format(ref=ref) if gone else ref
