"""The project that a command's options name."""

from argparse import Namespace

from loresift.change import Actor
from loresift.env import Env
from loresift.project import Project
from loresift.reason import Refusal
from loresift_tui.cli.output import note
from loresift_tui.cli.progress import progress
from loresift_tui.i18n import _
from loresift_tui.safe_text import shown
lazy from loresift_tui.wording import say_problem


def unloaded(args: Namespace, via: str = "command", env: Env | None = None) -> Project:
    return Project(
        args.path,
        source=args.source,
        store=args.store,
        all_projects=args.all_projects,
        env=env,
        actor=Actor(via=via),
    )


def load(args: Namespace) -> Project:
    """The project, with nothing said about what could not be read."""
    project = unloaded(args)
    with progress(_("Reading")) as count:
        project.refresh(progress=count)
    return project


def open_from(args: Namespace) -> Project:
    """The project, with each unreadable file named. Refused if no store at all can be read."""
    project = load(args)
    causes = [store.snapshot.unreadable for store in project.stores]
    fatal = causes[0] if causes and all(causes) else None
    for problem in project.problems():
        if problem.reason != fatal:
            note(f"loresift: {shown(say_problem(problem))}")
    if fatal:
        raise Refusal.because(fatal)
    return project
