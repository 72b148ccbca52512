"""The commands. Each is a module here with `configure(parser)` and `run(args) -> int`."""

from argparse import ArgumentParser, Namespace
from importlib import import_module
from typing import Protocol, cast

from loresift_tui.i18n import N_

COMMANDS = {
    "list": N_("List entries of every status, or those that match a query"),
    "search": N_("Find entries, best match first"),
    "show": N_("Show one entry, and why the agent does or doesn't get it"),
    "add": N_("Add an entry"),
    "update": N_("Change an entry's fields"),
    "act": N_("Pin, retire, restore or bring entries into the context"),
    "forget": N_("Delete entries, undoably"),
    "undo": N_("Revert the latest change, or a step of the history"),
    "redo": N_("Make an undone change again"),
    "history": N_("List the changes, with their differences"),
    "preview": N_("Print what the next agent session is told"),
    "review": N_("Find noise, duplicates and secrets"),
    "doctor": N_("Check the stores, and fix what is safe to fix"),
    "export": N_("Write entries as JSON Lines"),
    "import": N_("Add entries from JSON Lines, in any format's store"),
    "stores": N_("List the stores, with their counts and reports"),
    "settings": N_("Show, set or reset a store's settings"),
    "state": N_("Show or change the project's state and handoff"),
    "docs": N_("List, search and read the project's documents"),
    "connect": N_("Serve this project's memory to an agent"),
    "mcp": N_("Run the memory tool as an MCP server"),
    "hook": N_("Answer an agent's hook"),
    "purge": N_("Erase the history and the caches"),
    "trust": N_("Let links in repositories lead to a place outside them"),
    "completion": N_("Print a shell's completion script"),
}


class Command(Protocol):
    def configure(self, parser: ArgumentParser) -> None: ...

    def run(self, args: Namespace) -> int: ...


def load(name: str | None) -> Command:
    """With no name, the command that opens the app."""
    module = {None: "app", "import": "import_", "list": "list_"}.get(name, name)
    return cast(Command, import_module(f"{__name__}.{module}"))
