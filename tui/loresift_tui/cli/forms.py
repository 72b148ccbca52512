"""The options that set an entry's fields, which follow what its source declares."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from typing import Any

from loresift.fields import Field, split_list
from loresift.reason import Refusal
from loresift.storage import files
from loresift.stores.store import Store
from loresift_tui.cli.options import assignment, text
from loresift_tui.cli.output import note
from loresift_tui.i18n import _

STANDARD_INPUT = "-"


def add_field_options(parser: ArgumentParser) -> None:
    parser.add_argument("--title", type=text, metavar="T", help=_("the title"))
    parser.add_argument(
        "--tag", type=text, action="append", metavar="T", help=_("a tag; repeat it")
    )
    parser.add_argument(
        "--ref", type=text, action="append", metavar="P", help=_("a file it is about; repeat it")
    )
    parser.add_argument("--kind", type=text, metavar="K", help=_("its kind, type or section"))
    parser.add_argument(
        "--set",
        type=assignment,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help=_("any other field that the format has; repeat it"),
    )


def given_fields(args: Namespace, store: Store, fields: Sequence[Field]) -> dict[str, Any]:
    """The values of the options above, by field name."""
    declared = {field.name: field for field in fields}
    values: dict[str, Any] = {}
    for name, typed in args.set:
        if name not in declared:
            raise Refusal(
                "field.unsupported", field=name, format=store.source.format, fields=tuple(declared)
            )
        values[name] = declared[name].parse(typed)
    if args.title is not None:
        values["title"] = args.title
    if args.kind is not None:
        values["kind"] = declared["kind"].parse(args.kind) if "kind" in declared else args.kind
    if args.tag is not None:
        values["tags"] = tags_in(args.tag)
    if args.ref is not None:
        values["refs"] = tuple(filter(None, args.ref))
    return values


def tags_in(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(tag for word in words for tag in split_list(word))


def body_from(argument: str) -> str:
    if argument != STANDARD_INPUT:
        return argument
    return read_input(STANDARD_INPUT, files.MAX_NOTE_BYTES).replace("\r\n", "\n")


def read_input(name: str, limit: int) -> str:
    """Standard input, or a file that the user named, which may be a pipe too."""
    if name != STANDARD_INPUT:
        try:
            with open(name, "rb") as file:
                data = file.read(limit + 1)
        except OSError as error:
            raise Refusal("file.unreadable", path=name, cause=error.strerror) from error
    elif sys.stdin.isatty():
        key = "ctrl+z" if sys.platform == "win32" else "ctrl+d"
        note(_("Type the text, then {key} on a line of its own.").format(key=key))
        return sys.stdin.read()
    else:
        name, data = _("standard input"), sys.stdin.buffer.read(limit + 1)
    if len(data) > limit:
        raise Refusal("command.input-too-large", limit=limit)
    return files.decode(data, name).removeprefix("\ufeff")
