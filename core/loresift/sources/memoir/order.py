"""The order of a bucket's entries, which an edit keeps and an undo restores."""

from collections.abc import Mapping

from loresift.sources.memoir.items import Item

type Place = tuple[int, str | None]
"""An entry's index, and the id before it."""


def arranged(
    old: Mapping[str, Item], changed: Mapping[str, Item | None], returning: Mapping[str, Place]
) -> dict[str, Item]:
    """New entries go last. A returning one follows its old neighbour, else takes its index."""
    items = {id: item for id, item in {**old, **changed}.items() if item}
    if removed := {id for id, item in changed.items() if item is None}:
        # The repeat of a removed id must not take that id over, or undo could not bring it back.
        items |= {id: {**item, "id": id} for id, item in items.items() if item["id"] in removed}
    back = sorted((place[0], place[1] or "", id) for id, place in returning.items() if id in items)
    if not back:
        return items
    order = [id for id in items if id not in returning]
    for index, previous, id in back:
        if previous in items and order[index - 1 : index] != [previous] and previous in order:
            index = order.index(previous) + 1
        order.insert(index, id)
    return {id: items[id] for id in order}
