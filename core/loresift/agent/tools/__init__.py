"""The tools that the MCP server offers. A new one is a module here, and a line in `TABLE`."""

from collections.abc import Callable, Sequence
from typing import Any

from loresift.agent.served import Served
from loresift.agent.tools import documents, memory, state
from loresift.agent.tools.base import Tool

TABLE: Sequence[Callable[[Served], Tool[Any] | None]] = (
    memory.offer,
    state.offer,
    documents.offer,
)
"""Each gives its tool for a store, or None where it has no use."""


def tools_for(served: Served) -> list[Tool[Any]]:
    return [tool for offer in TABLE if (tool := offer(served))]
