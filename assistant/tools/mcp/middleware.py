import asyncio
from contextlib import suppress

from assistant.middleware import Preparation
from assistant.tools.mcp import pool
from assistant.tools.mcp.connection import Connection
from assistant.tools.mcp.listing import MOST_TOOLS
from assistant.tools.mcp.tool import McpTool

LOADING_SECONDS = 20  # beyond a server's own time to start, for importing the client


async def add_tools(preparation: Preparation) -> None:
    if not preparation.offer.calls_tools or not (connections := await pool.connect(preparation.user_id)):
        return
    await _wait_for_first_tries(preparation, connections)
    for each in connections:
        if each.problem or not each.tried.is_set():
            text = f"The tools of “{each.server.name}” are not available at the moment."
            await preparation.notice(f"mcp-{each.server.name}", text)
    tools = [McpTool(each, listed) for each in connections for listed in each.listing.tools]
    if len(tools) > MOST_TOOLS:
        text = f"The model was given only the first {MOST_TOOLS} of the servers' {len(tools)} tools."
        await preparation.notice("mcp", text)
    preparation.tools += tools[:MOST_TOOLS]


async def _wait_for_first_tries(preparation: Preparation, connections: list[Connection]) -> None:
    """No reply waits for a later try."""
    seconds = max(each.server.start_seconds for each in connections) + LOADING_SECONDS
    deadline = asyncio.get_running_loop().time() + seconds
    async with preparation.progress("mcp") as show:
        for each in connections:
            if not each.tried.is_set():
                await show(f"Starting the tools of “{each.server.name}”", None)
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(deadline):
                        await each.tried.wait()
