"""What every tool is made of: its arguments, the call that it serves, and safe output."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from loresift.agent.served import Served
from loresift.change import Actor, Change, Outcome
from loresift.entry import Entry
from loresift.reason import Reason, Refusal
from loresift.review import mask, masked
from loresift.review.secrets import find_secrets
from loresift.sources.sanitize import sanitize
from loresift.units import iso
lazy from loresift.agent.desk import Desk

type Answer = dict[str, Any]

MAX_TEXT = 4_000
"""The most characters of any one text in an answer."""
_MAX_ITEMS = 20
_MAX_ITEM = 200


class Arguments(Struct, kw_only=True, forbid_unknown_fields=True):
    project: Annotated[str, Meta(description="The project's folder, if you were told one.")] = ""
    session: Annotated[str, Meta(description="The session's id, if you were told one.")] = ""


class Call(Struct, frozen=True):
    """One call, with its project freshly loaded."""

    desk: Desk
    served: Served
    session: str | None

    def apply(self, changes: Sequence[Change], label: str = "") -> Outcome:
        """One step of the history, made by the agent. Raises `Refusal`."""
        actor = Actor("agent", "tool", self.session)
        return self.served.project.changes.apply(
            changes, label, atomic=True, actor=actor
        ).or_raise()

    def notes(self, reasons: Sequence[Reason]) -> Answer:
        return {"notes": [safe(self.desk.say(reason)) for reason in reasons]} if reasons else {}

    def show(self, entry: Entry) -> Answer:
        """An entry for the agent. This version is then the base of its next change to it."""
        self.desk.shown[self.session, entry.key] = entry
        return describe(entry)


class Tool[A: Arguments](Struct, frozen=True):
    name: str
    description: str
    arguments: type[A]
    run: Callable[[Call, A], Answer]

    def schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = msgspec.json.schema(self.arguments)["$defs"][
            self.arguments.__name__
        ]
        del schema["title"]
        for field in schema["properties"].values():
            if not field.get("default"):
                field.pop("default", None)
            if "enum" in field:
                field["type"] = "string"  # which some hosts' models insist on
        return schema

    def parse(self, given: dict[str, Any]) -> A:
        """Models send null for what they mean to leave out, and numbers as text."""
        present = {name: value for name, value in given.items() if value is not None}
        try:
            return msgspec.convert(present, self.arguments, strict=False)
        except msgspec.ValidationError as error:
            names = self.arguments.__struct_fields__
            raise Refusal("tool.arguments", cause=str(error), names=", ".join(names)) from None


def describe(entry: Entry) -> Answer:
    entry = masked(entry)
    shown = {
        "id": entry.id,
        "title": safe(entry.title),
        "content": safe(entry.body),
        "tags": [safe(tag, _MAX_ITEM) for tag in entry.tags[:_MAX_ITEMS]],
        "refs": [safe(ref, _MAX_ITEM) for ref in entry.refs[:_MAX_ITEMS]],
        "kind": safe(entry.kind, _MAX_ITEM),
        "status": entry.status,
        "pinned": entry.pinned,
        "superseded_by": entry.superseded_by,
        "origin": entry.origin,
        "updated": iso(entry.updated),
    }
    return {name: value for name, value in shown.items() if value}


def safe(text: str, limit: int = MAX_TEXT) -> str:
    """Stored text for a prompt: bounded, without secrets, and unable to pose as another role."""
    text = mask(text)
    return sanitize(text if len(text) <= limit else text[:limit] + "… [cut]")


def refuse_secrets(*texts: str) -> None:
    if any(map(find_secrets, texts)):
        raise Refusal("tool.secret")
