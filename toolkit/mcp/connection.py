"""Keeps one server connected. A task of its own does that, so no reply's end can close it."""

import asyncio
import contextvars
import time
from typing import TYPE_CHECKING
from uuid import UUID

import structlog

from assistant.tools.base import UNKNOWN, Arguments, ToolError
from assistant.tools.results import Result
from plumbing import tasks
from toolkit.mcp.config import Server
from toolkit.mcp.errors import Unusable
from toolkit.mcp.listing import Listing
from toolkit.mcp.loading import link_to

if TYPE_CHECKING:
    from toolkit.mcp.wire.link import Link

logger = structlog.get_logger(__name__)

CHECK_SECONDS = 30
SHORTEST_PAUSE = 0.25
LONGEST_PAUSE = 30
NOT_MADE = "This tool's server is not available, so the call was not made."


class Connection:
    """After a break its tools stay on offer, and calls wait, until a try to restore the link has failed."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self.listing = Listing()
        self.problem = ""
        self.opened_at = asyncio.get_running_loop().time()
        self.tried = asyncio.Event()  # the first try has ended, either way
        self._known = asyncio.Event()  # there is a link, or a problem
        self._link: Link | None = None
        self._calls = 0
        self._is_retired = False
        self.task = asyncio.create_task(self._keep(), context=contextvars.Context())

    def retire(self) -> None:
        """Takes no more calls, and closes after those under way."""
        self._is_retired = True
        if self._link:
            self._link.in_doubt.set()

    async def call(self, tool: str, arguments: Arguments, key: UUID, seconds: float) -> Result:
        link = None
        try:
            async with asyncio.timeout(seconds):
                await self._known.wait()
                if self._is_retired or not (link := self._link):
                    raise ToolError(NOT_MADE)
                self._calls += 1
                try:
                    return await link.call(tool, arguments, key)
                finally:
                    self._calls -= 1
        except TimeoutError:
            if not link:
                raise ToolError(NOT_MADE) from None
            link.in_doubt.set()
            raise ToolError(f"This call did not finish in {seconds:g} seconds. {UNKNOWN}") from None

    async def _keep(self) -> None:
        pause = SHORTEST_PAUSE
        while not self._is_retired:
            began = time.monotonic()
            await self._try()
            has_lasted = not self.problem and time.monotonic() - began > LONGEST_PAUSE
            pause = SHORTEST_PAUSE if has_lasted else min(2 * pause, LONGEST_PAUSE)
            await asyncio.sleep(pause)
        self.tried.set()
        self._known.set()

    async def _try(self) -> None:
        link = None
        try:
            async with link_to(self.server) as link:
                await self._tend(link)
        except Unusable as error:
            if str(error) != self.problem:
                logger.warning("mcp_server_failed", server=self.server.name, reason=str(error))
            if not link:
                self._settle(Listing(), str(error))

    async def _tend(self, link: "Link") -> None:
        logger.info("mcp_server_ready", server=self.server.name, tools=len(link.listing.tools))
        self._link = link
        try:
            while not self._is_retired or self._calls:
                self._settle(link.listing)
                await asyncio.sleep(SHORTEST_PAUSE)  # however often the server announces changes
                await tasks.wait(link.in_doubt, CHECK_SECONDS)
                await self._refresh(link)
        finally:
            self._link = None
            self._known.clear()

    async def _refresh(self, link: "Link") -> None:
        try:
            await link.refresh()
        except Exception:
            if not self._calls:  # many servers answer nothing else during a call
                raise

    def _settle(self, listing: Listing, problem: str = "") -> None:
        if listing.left_out and listing.left_out != self.listing.left_out:
            logger.warning("mcp_tools_left_out", server=self.server.name, reasons=listing.left_out)
        self.listing, self.problem = listing, problem
        self.tried.set()
        self._known.set()
