import asyncio
from contextlib import suppress
from contextvars import ContextVar

from assistant.turn.middleware import Preparation
from toolkit.mcp import pool
from toolkit.mcp.config import Server
from toolkit.mcp.connection import Connection
from toolkit.mcp.listing import MOST_TOOLS, prefix_of
from toolkit.mcp.tool import McpTool

LOADING_SECONDS = 20  # beyond a server's own time to start, for importing the client

# How long after a server is first tried a reply still waits for it.
patience = ContextVar("patience", default=10.0)


async def add_tools(preparation: Preparation) -> None:
    if not preparation.model.calls_tools or not (connections := await pool.connect(preparation.user_id)):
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
    async with preparation.progress("mcp") as show:
        for each in connections:
            deadline = each.opened_at + _seconds_for(each.server, preparation.open_calls)
            if not each.tried.is_set() and deadline > asyncio.get_running_loop().time():
                await show(f"Starting the tools of “{each.server.name}”", None)
                with suppress(TimeoutError):
                    async with asyncio.timeout_at(deadline):
                        await each.tried.wait()


def _seconds_for(server: Server, open_calls: list[str]) -> float:
    """A call that was made or approved before a restart is worth the whole wait."""
    whole = server.start_seconds + LOADING_SECONDS
    is_needed = any(name.startswith(prefix_of(server.name)) for name in open_calls)
    return whole if is_needed else min(whole, patience.get())
