"""`loresift state`: show the project's state, update it, or hand off to the next session."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from loresift.change import SetRecord
from loresift.project import Project
from loresift.project.briefing import revision_json, state_json
from loresift.reason import Refusal
from loresift.sources.workspace import Freshness, Section, State, Workspace
from loresift.storage.files import MAX_NOTE_BYTES
from loresift_tui.cli.actions import Actions
from loresift_tui.cli.forms import body_from, read_input
from loresift_tui.cli.opening import load
from loresift_tui.cli.options import assignment, count, examples, text
from loresift_tui.cli.output import note, print_json, print_text, stored
from loresift_tui.cli.results import report_trouble
from loresift_tui.cli.table import Span, print_lines, print_table
from loresift_tui.i18n import _, caption
from loresift_tui.safe_text import one_line
from loresift_tui.wording import name_of, say
from loresift_tui.wording.outcomes import say_outcome
from loresift_tui.wording.state import (
    details,
    journal_cells,
    say_baseline,
    say_handoff,
    say_revision,
)


def configure(parser: ArgumentParser) -> None:
    actions = Actions(parser, _show)
    actions.add("show", _("every part, and whether git has moved on (the default)"), _show)
    actions.add("journal", _("which parts changed at each revision"), _journal)
    actions.add("baseline", _("the block that a session starts with"), _baseline)
    update = actions.add("update", _("change parts, or start the state"), _update)
    handoff = actions.add("handoff", _("leave a note for the next session"), _handoff)
    handoff.add_argument(
        "summary", type=text, metavar="NOTE", help=_("where things stand; - reads it from input")
    )
    handoff.add_argument("--verified-by", metavar="HOW", help=_("test or manual"))
    for writer in (update, handoff):
        _add_patch_options(writer)
    updates = (
        'loresift state update task="Partial refunds" task.status=doing',
        'loresift state update next="Add the form" next.why="Support waits for it"',
        "loresift state update --remove blockers=staging --revision 12",
    )
    handoffs = ('loresift state handoff "The API is done" next="Add the form" --verified-by test',)
    examples(update, *updates)
    examples(handoff, *handoffs)
    examples(parser, "loresift state", *updates, *handoffs)


def run(args: Namespace) -> int:
    return int(args.act(args))


def _add_patch_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "texts",
        nargs="*",
        type=assignment,
        metavar="PART=TEXT",
        help=_("set a part, or add to a list; PART.FIELD=TEXT sets another field of it"),
    )
    parser.add_argument(
        "--remove",
        type=assignment,
        action="append",
        default=[],
        metavar="PART=TEXT",
        help=_("remove the list's items that contain the text; repeat it"),
    )
    parser.add_argument("--patch", metavar="FILE", help=_("more changes, as JSON; - is input"))
    parser.add_argument(
        "--revision", type=count, metavar="N", help=_("refuse if the state has moved on from it")
    )


def _show(args: Namespace) -> int:
    project = load(args)
    workspace = project.workspace()
    state, freshness = workspace.state(), workspace.freshness()
    if args.json:
        print_json(_as_json(state, freshness))
    elif state.exists:
        print_lines(_lines(workspace.sections, state, freshness, project.env.clock()))
    else:
        print_text(_('This project has no state. Start it with: loresift state update task="…"'))
    return 0


def _journal(args: Namespace) -> int:
    project = load(args)
    journal, now = project.workspace().state().journal, project.env.clock()
    if args.json:
        print_json(list(map(revision_json, journal)))
    else:
        headings = _("revision"), _("when"), _("by"), _("changed")
        print_table(headings, (journal_cells(revision, now) for revision in journal))
    return 0


def _baseline(args: Namespace) -> int:
    project = load(args)
    workspace = project.workspace()
    baseline = workspace.baseline(project.store(workspace.source.key).ask())
    if args.json:
        print_json(msgspec.to_builtins(baseline) | {"notes": list(map(say, baseline.notes))})
        return 0
    if baseline.text:
        print_text(stored(baseline.text))
    note("\n".join(say_baseline(baseline)))
    return 0


def _update(args: Namespace) -> int:
    if not (args.texts or args.remove or args.patch):
        args.parser.error(_("say what to change"))
    project = load(args)
    workspace = project.workspace()
    change = workspace.update(_patch(args, workspace.sections), args.revision)
    return _save(args, project, workspace, change, "state")


def _handoff(args: Namespace) -> int:
    summary, project = body_from(args.summary), load(args)
    workspace = project.workspace()
    patch = _patch(args, workspace.sections)
    change = workspace.hand_off(summary, args.verified_by, patch, args.revision)
    return _save(args, project, workspace, change, "handoff")


def _save(
    args: Namespace, project: Project, workspace: Workspace, change: SetRecord, label: str
) -> int:
    outcome = project.workspaces.save(change, label)
    if not outcome.refusals:
        state = workspace.state()
        if args.json:
            print_json(_as_json(state, workspace.freshness()) | {"changed": bool(outcome.step)})
        else:
            print_text(f"{say_outcome(outcome)} · {say_revision(state, project.env.clock())}")
    return report_trouble(outcome)


def _patch(args: Namespace, sections: Sequence[Section]) -> dict[str, Any]:
    declared = {section.name.lower(): section for section in sections}

    def find(name: str) -> Section:
        if name.lower() not in declared:
            choices = [section.name for section in sections]
            raise Refusal("state.unknown-section", name=name, choices=choices)
        return declared[name.lower()]

    typed: dict[str, Any] = {}
    for name, value in args.texts:
        part, _dot, field = name.partition(".")
        section = find(part)
        main = section.fields[0].name
        if section.many:
            items = typed.setdefault(section.name, [])
            if not items or field in ("", main):
                items.append({})
            items[-1][field or main] = value
        elif field or value:
            typed[section.name] = (typed.get(section.name) or {}) | {field or main: value}
        else:
            typed[section.name] = None
    if args.remove:
        typed["remove"] = [{"field": find(name).name, "match": text} for name, text in args.remove]
    given = _read_patch(args.patch) if args.patch else {}
    if twice := sorted(given.keys() & typed.keys()):
        args.parser.error(_("{name} is in the patch as well").format(name=twice[0]))
    return given | typed


def _read_patch(name: str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(read_input(name, MAX_NOTE_BYTES), type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        raise Refusal("state.bad-patch", cause=str(error)) from None


def _as_json(state: State, freshness: Freshness) -> dict[str, Any]:
    git = {"freshness": freshness.verdict, "message": say(freshness.reason)}
    return state_json(state) | {"git": git}


def _lines(
    sections: Sequence[Section], state: State, freshness: Freshness, now: int
) -> Iterator[list[Span]]:
    yield [(say_revision(state, now), "bold")]
    yield [(say(freshness.reason), "dim" if freshness.verdict == "fresh" else "yellow")]
    if state.handoff:
        yield [(say_handoff(state.handoff, now), "dim")]
    for section in sections:
        if items := state.items[section.name]:
            yield []
            yield [(name_of(section.name).capitalize(), "bold")]
        for item in items:
            main = stored(item.get(section.fields[0].name, "")).replace("\n", "\n  ")
            yield ["- " if section.many else "  ", main]
            for name, value in details(section, item, now):
                yield [("    " + caption(name), "dim"), one_line(stored(value))]
