"""Short names for a project and a store."""

from pathlib import PureWindowsPath

from loresift.project import Project
from loresift.stores.store import Store
from loresift_tui.i18n import _
from loresift_tui.safe_text import one_line


def folder_label(path: str) -> str:
    # A store may spell its project in either system's way, and this class takes both slashes.
    return one_line(PureWindowsPath(path).name or path)


def project_label(project: Project) -> str:
    return _("all projects") if project.scope == "all" else folder_label(str(project.root))


def store_label(project: Project, store: Store) -> str:
    name = one_line(store.name)
    return f"{folder_label(store.source.project)} · {name}" if project.scope == "all" else name
