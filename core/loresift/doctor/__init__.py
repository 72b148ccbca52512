"""What is wrong with a project's stores, and the facts that help to find out why."""

from loresift.doctor.examination import examine, next_fixes
from loresift.doctor.facts import diagnostics, fact

__all__ = ["diagnostics", "examine", "fact", "next_fixes"]
