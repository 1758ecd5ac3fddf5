import asyncio
import importlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from toolkit.mcp.config import Server

if TYPE_CHECKING:
    from toolkit.mcp.wire.link import Link


@asynccontextmanager
async def link_to(server: Server) -> AsyncIterator["Link"]:
    """Raises only `Unusable`. The first import takes a second or more, which the loop cannot spare."""
    wire = await asyncio.to_thread(importlib.import_module, "toolkit.mcp.wire.link")
    async with wire.opened(server) as link:
        yield link
