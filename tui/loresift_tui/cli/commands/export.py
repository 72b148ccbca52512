"""`loresift export [QUERY]`"""

from argparse import ArgumentParser, Namespace

from loresift.project.exchange import as_json
from loresift_tui.cli.opening import open_from
from loresift_tui.cli.options import add_query, examples
from loresift_tui.cli.output import to_json, write
from loresift_tui.cli.queries import find


def configure(parser: ArgumentParser) -> None:
    add_query(parser)
    examples(
        parser,
        "loresift export > memories.jsonl",
        "loresift export --source memoir status:active | loresift import - --source lore",
    )


def run(args: Namespace) -> int:
    project = open_from(args)
    entries = as_json(project, find(project, args.query).entries)
    write("".join(f"{to_json(entry)}\n" for entry in entries))
    # A backup that lacks a whole store must not pass for a good one.
    return 1 if any(store.snapshot.unreadable for store in project.stores) else 0
