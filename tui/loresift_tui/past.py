"""A step of the history in words, and what it changed as texts to compare."""

from collections.abc import Iterator, Mapping
from typing import Any

from loresift.change import Step, Version
from loresift.review import masked
from loresift.stores.history import Past
from loresift_tui.i18n import _, aside
from loresift_tui.wording import name_of
from loresift_tui.wording.outcomes import say_step


def what(past: Past, width: int) -> str:
    remarks = [_("partly undone") if past.partly else _("undone")] * (
        past.undone or past.partly
    ) + [_("only partly saved")] * (not past.step.complete)
    return say_step(past.step, width) + "".join(map(aside, remarks))


def who(step: Step) -> str:
    return name_of(step.actor.via) if step.actor.kind == "person" else _("agent")


def changed_texts(past: Past) -> Iterator[tuple[str, str | None, str | None]]:
    """Each changed thing's name, with its text before and after."""
    for store, effect in past.effects():
        for delta in effect.deltas:
            yield f"{store.name}/{delta.id}", _entry_text(delta.before), _entry_text(delta.after)
        for record in effect.records:
            name = record.record.removeprefix("file:")
            yield name, _record_text(record.before), _record_text(record.after)


def _entry_text(version: Version | None) -> str | None:
    if version is None:
        return None
    entry = masked(version.entry)
    names = ("title", "kind", "status", "pinned", "superseded_by", "tags", "refs", *entry.extra)
    return f"{_record_text({name: entry.value(name) or None for name in names})}\n{entry.body}"


def _record_text(values: Mapping[str, Any]) -> str:
    return "".join(
        f"{name}: {', '.join(map(str, value)) if isinstance(value, tuple | list) else value}\n"
        for name, value in values.items()
        if value is not None
    )
