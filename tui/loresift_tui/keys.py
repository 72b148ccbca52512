"""Keys are declared once, as bindings. The footer, the help and the palette all read them."""

import asyncio
import contextlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import format_key
from textual.screen import Screen

_SPELT_OUT = ("enter", "delete", "pageup", "pagedown", "backspace")
_PATIENCE = 1.0
_ranks: dict[str | None, int] = {}
_declared: dict[str, str] = {}
_rebound: dict[str, str] = {}


def key(
    keys: str, action: str, description: str, *, id: str, hint: str = "", rank: int = 3
) -> Binding:
    """`id` is what users rebind. A `hint`, of a word or two, puts the key in the footer.

    There the lowest `rank` comes first, and is the last to give way.
    """
    _declared[id], _ranks[id] = keys, rank
    return Binding(keys, action, hint or description, show=bool(hint), tooltip=description, id=id)


def in_footer(screen: Screen[Any]) -> list[Offer]:
    hinted = (offer for offer in offers(screen) if offer.binding.show)
    return sorted(hinted, key=lambda offer: _ranks.get(offer.binding.id, 0))


class Offer(NamedTuple):
    """An action that works now, with all its keys as people write them."""

    binding: Binding
    node: DOMNode
    keys: list[str]


def offers(screen: Screen[Any]) -> list[Offer]:
    """Innermost first."""
    found: dict[str, Offer] = {}
    for name, (node, binding, enabled, _tooltip) in screen.active_bindings.items():
        if binding.id and enabled:
            found.setdefault(binding.id, Offer(binding, node, [])).keys.append(key_name(name))
    return list(found.values())


def rebind(app: App[Any], table: Mapping[str, object]) -> None:
    """Apply the `[keys]` table of the user's settings."""
    _rebound.clear()
    _rebound.update({id: keys for id, keys in table.items() if isinstance(keys, str)})
    app.set_keymap(_rebound)


def key_for(id: str) -> str:
    """An action's first key, for a message that names it."""
    keys = _rebound.get(id) or _declared[id]
    return key_name(keys.split(",")[0].strip() or ",")


def key_name(name: str) -> str:
    return name if name in _SPELT_OUT else format_key(name)


async def run_in_order(app: App[Any], name: str) -> bool:
    """Run the action that a key is bound to, once every earlier key has had its effect.

    Textual hands each key to whatever has the focus as it arrives. Over a slow link, keys arrive
    in bursts, and the `d` of `/docs` would reach the list and forget an entry.
    """
    await catch_up(app)
    active = app.screen.active_bindings.get(name)
    if not (active and await app.run_action(active.binding.action, active.node)):
        return False
    await asyncio.sleep(0)  # lets a flow that the action started open its dialog
    return True


async def catch_up(app: App[Any]) -> None:
    """Wait until every earlier key has had its effect."""
    await _caught_up(app.screen)
    await _caught_up(app.focused)


async def _caught_up(node: DOMNode | None) -> None:
    done = asyncio.Event()
    if node and node.call_later(done.set):
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_PATIENCE):
                await done.wait()
