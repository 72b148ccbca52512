"""Read, search and safely edit the memory that coding agents keep about a project."""

lazy from loresift.project import open_project

__version__ = "0.1.0"
__all__ = ["__version__", "open_project"]
