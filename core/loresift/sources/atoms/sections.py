"""The state's sections as a form has them, and the checks on what is typed into them.

The plugin drops a value of the wrong type without a word. We refuse it, and say why.
"""

from collections.abc import Mapping
from typing import Any

from loresift.fields import Field
from loresift.reason import Refusal
from loresift.sources.atoms.state import GROUPS, LISTS
from loresift.sources.workspace import Item, Section

_MAX_TEXT = 8_000
_MAX_ITEMS = 1_000
_VERIFIED_BY = Field("verifiedBy", "choice", "", choices=("", "test", "manual"))


def _line(name: str, *, required: bool = False) -> Field:
    return Field(name, "line", "", required=required, limit=_MAX_TEXT)


def _list(name: str) -> Section:
    main, *others = LISTS[name]
    return Section(name, (_line(main, required=True), *map(_line, others)), True)


SECTIONS = (
    Section("task", tuple(map(_line, ("title", "status", "phase", "id"))), False),
    Section("progress", (Field("summary", "text", "", limit=_MAX_TEXT), _VERIFIED_BY), False),
    *map(_list, ("next", "blockers", "decisions", "invariants", "openQuestions", "touched")),
)
NOTE = Section(
    "handoff", (Field("summary", "text", "", required=True, limit=_MAX_TEXT), _VERIFIED_BY), False
)
_BY_NAME = {section.name: section for section in SECTIONS}


def find_section(name: str) -> Section:
    if name not in _BY_NAME:
        raise Refusal("state.unknown-section", name=name, choices=tuple(_BY_NAME))
    return _BY_NAME[name]


def items_of(stored: Any) -> tuple[Item, ...]:
    listed = stored if isinstance(stored, list) else [stored] * (stored is not None)
    members = ({"text": item} if isinstance(item, str) else item for item in listed)
    return tuple({name: text for name, text in item.items() if text} for item in members)


def checked_items(section: Section, items: object) -> list[dict[str, Any]]:
    listed = items if isinstance(items, list | tuple) else [items]
    if len(listed) > (limit := _MAX_ITEMS if section.many else 1):
        raise Refusal("state.too-many", section=section.name, limit=limit)
    return [_checked_item(section, item) for item in listed]


def checked_patch(patch: Mapping[str, Any]) -> dict[str, Any]:
    checked: dict[str, Any] = {}
    for name, value in patch.items():
        if name == "remove":
            checked[name] = list(map(_checked_removal, value if type(value) is list else [value]))
        elif (section := find_section(name)).many:
            checked[name] = [] if value is None else checked_items(section, value)
        else:
            checked[name] = None if value is None else _checked_item(section, value)
    return checked


def _checked_item(section: Section, value: object) -> dict[str, Any]:
    main = section.fields[0].name
    item = {main: value} if isinstance(value, str) else value
    if not isinstance(item, Mapping):
        raise Refusal("field.wrong-type", field=section.name, value=str(value))
    members = tuple(LISTS.get(section.name) or GROUPS[section.name])
    for name, given in item.items():
        if name not in members:
            raise Refusal("state.unknown-field", section=section.name, name=name, choices=members)
        if given is not None and not isinstance(given, str):
            raise Refusal("field.wrong-type", field=name, value=str(given))
    for field in section.fields:
        field.check(item.get(field.name) or "")
    # A form hands back an emptied field as "". Only the main text is stored that way.
    return {name: given if name == main else given or None for name, given in item.items()}


def _checked_removal(removal: object) -> dict[str, str]:
    given = removal if isinstance(removal, Mapping) else {}
    name, match = given.get("field"), given.get("match")
    if not (isinstance(name, str) and name in LISTS and isinstance(match, str) and match):
        raise Refusal("state.bad-removal", choices=tuple(LISTS))
    return {"field": name, "match": match}
