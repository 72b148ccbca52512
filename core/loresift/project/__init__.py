"""The library's public face."""

from loresift.project.project import Project, open_project

__all__ = ["Project", "open_project"]
