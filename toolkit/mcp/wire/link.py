"""One session with a server, from its handshake to its end."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any
from uuid import UUID

import anyio
import mcp_types as types
from mcp import Client

from assistant.tools.base import Arguments
from assistant.tools.results import Result
from toolkit.mcp.config import Server
from toolkit.mcp.listing import MOST_TOOLS, Listing
from toolkit.mcp.wire import content, failures, http, stdio
from toolkit.mcp.wire.mending import mend_tool_list
from toolkit.mcp.wire.vetting import vet

KEY_IN_META = "steadychat/idempotencyKey"

for name in ("mcp", "client"):  # the package's loggers, which quote what servers send
    logging.getLogger(name).setLevel(logging.CRITICAL)


class Link:
    def __init__(self, server: Server) -> None:
        self.listing = Listing()
        self.in_doubt = asyncio.Event()  # its tools may have changed, or it may be gone
        self.statuses = [0]
        self._server = server
        self._listed: list[types.Tool] = []
        self.client = Client(
            http.transport(server, self.statuses) if server.url else stdio.transport(server, self.in_doubt),
            client_info=types.Implementation(name="steadychat", version="1"),
            message_handler=self._hear,
            validate_tool_results=False,  # that would run the server's schema on the loop
            middleware=[mend_tool_list],
            cache=None,
        )

    async def refresh(self) -> None:
        """Also serves as a ping, which the protocol no longer has."""
        with anyio.fail_after(self._server.start_seconds):
            listed = await self._list()
        if listed != self._listed:
            self.listing, self._listed = await asyncio.to_thread(vet, listed), listed

    async def _list(self) -> list[types.Tool]:
        tools: list[types.Tool] = []
        cursor = None
        for _ in range(MOST_TOOLS + 1):
            page = await self.client.list_tools(cursor=cursor)
            tools += [tool for tool in page.tools if self._server.offers(tool.name)]
            if not (cursor := page.next_cursor) or len(tools) > MOST_TOOLS:
                break
        return tools[: MOST_TOOLS + 1]

    async def call(self, tool: str, arguments: Arguments, key: UUID) -> Result:
        """Through the session, since the client's own method sends some calls a second time."""
        meta: Any = {KEY_IN_META: str(key)}
        if listed := next((each for each in self.listing.tools if each.name == tool), None):
            arguments = listed.for_server(arguments)
        try:
            return content.result_of(await self.client.session.call_tool(tool, arguments, meta=meta))
        except Exception as error:
            self.in_doubt.set()
            raise failures.of_call(error) from None

    async def _hear(self, message: object) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            self.in_doubt.set()

    async def subscribe(self) -> None:
        """Newer servers tell of changes only if asked. Where this fails, the next refresh finds them."""
        if (tools := self.client.server_capabilities.tools) and tools.list_changed:
            with suppress(Exception):
                async with self.client.listen(tools_list_changed=True) as changes:
                    async for _ in changes:
                        self.in_doubt.set()


@asynccontextmanager
async def opened(server: Server) -> AsyncIterator[Link]:
    link = Link(server)
    try:
        with anyio.fail_after(server.start_seconds) as starting:
            async with link.client, anyio.create_task_group() as group:
                group.start_soon(link.subscribe)
                await link.refresh()
                starting.deadline = math.inf
                yield link
                group.cancel_scope.cancel()
    except Exception as error:
        raise failures.of_server(error, server, link.statuses[0]) from None
