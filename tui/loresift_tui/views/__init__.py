"""The main screen's views. Each is imported when it is first opened."""

from collections.abc import Callable
from importlib import import_module
from typing import NamedTuple

from loresift.project import Project
from loresift_tui.i18n import N_
lazy from loresift_tui.views.base import View


class Tab(NamedTuple):
    name: str
    """Of its module here, whose view class has the same name."""
    title: str
    purpose: str
    keys: str
    is_offered: Callable[[Project], bool] = lambda _project: True
    """Whether the top line shows it. Its keys work anyway."""

    def load(self) -> View:
        view: View = getattr(import_module(f"{__name__}.{self.name}"), self.name.title())()
        return view


def _never(_project: Project) -> bool:
    return False


def _has_state(project: Project) -> bool:
    return bool(project.workspaces.started())


TABS = (
    Tab("memories", N_("Memories"), N_("Memories: browse and edit"), "1"),
    Tab("review", N_("Review"), N_("Review: clear out the noise"), "2"),
    Tab("context", N_("Context"), N_("Context: what the agent will be told"), "3"),
    Tab("doctor", N_("Doctor"), N_("Doctor: what is wrong with the stores"), "4"),
    Tab("activity", N_("Activity"), N_("Activity: agent sessions, extraction and counts"), "5"),
    Tab("state", N_("State"), N_("State: the task, next steps and the handoff"), "6", _has_state),
    Tab("history", N_("History"), N_("History: each change, with its diff"), "H", _never),
    Tab("settings", N_("Settings"), N_("Settings: budgets and limits"), "comma", _never),
)
