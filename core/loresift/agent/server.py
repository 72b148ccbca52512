"""The MCP server, over standard input and output."""

from typing import Any

import anyio
import mcp_types as types
from anyio.to_thread import run_sync
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel.server import Server
from mcp.server.stdio import stdio_server

from loresift import __version__
from loresift.agent.desk import Desk


def run_server(desk: Desk) -> None:
    """Serve until the host closes the input."""

    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        return types.ListToolsResult(
            tools=[
                types.Tool(name=tool.name, description=tool.description, input_schema=tool.schema())
                for tool in await run_sync(desk.tools)
            ]
        )

    async def call_tool(
        _: ServerRequestContext[Any], params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        meta: dict[str, Any] = dict(params.meta or {})
        thread = str(meta.get("threadId") or "") or None
        text, refused = await run_sync(desk.call, params.name, params.arguments or {}, thread)
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=refused)

    async def serve() -> None:
        server = Server(
            "loresift", version=__version__, on_list_tools=list_tools, on_call_tool=call_tool
        )
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)
    desk.close()
