"""A server made with the official package: over stdio, unless it is given a port and a transport."""

import asyncio
import os
import sys
from pathlib import Path

from mcp.server.mcpserver import Context, MCPServer
from mcp_types import ToolAnnotations

server = MCPServer("notes")
HARMLESS = ToolAnnotations(read_only_hint=True, idempotent_hint=True, destructive_hint=False)


@server.tool(annotations=HARMLESS)
def add(a: int, b: int, context: Context) -> str:
    return f"{a + b} {context.request_context.meta['steadychat/idempotencyKey']}"


@server.tool(annotations=HARMLESS)
def crash(path: str) -> str:
    with Path(path).open("a") as file:
        file.write("called\n")
    os._exit(1)


@server.tool()
async def dawdle() -> str:
    await asyncio.sleep(600)


@server.tool()
def ramble() -> str:
    return "x" * 30_000


@server.tool()
async def grow(context: Context) -> str:
    server.add_tool(lambda: "new", name="grown")
    await context.notify_tools_changed()
    return "Grew"


if sys.argv[1:]:
    server.run(sys.argv[2], host="127.0.0.1", port=int(sys.argv[1]))
else:
    server.run()
