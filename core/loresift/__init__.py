"""Read, search and safely edit the memory that coding agents keep about a project."""

from __future__ import annotations

__version__ = "0.1.0"
__all__ = ["__version__", "open_project"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from loresift.project import open_project


def __getattr__(name: str) -> object:
    # Imported on first use, so that a command pays only for the modules that it needs.
    if name == "open_project":
        from loresift.project import open_project

        return open_project
    raise AttributeError(name)
