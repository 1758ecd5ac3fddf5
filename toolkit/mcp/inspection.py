"""Tries servers afresh, apart from the connections that replies use."""

import asyncio
from dataclasses import dataclass

from asgiref.sync import async_to_sync

from plumbing.database import release_connection
from toolkit.mcp import pool
from toolkit.mcp.config import Server
from toolkit.mcp.errors import Unusable
from toolkit.mcp.listing import Listed
from toolkit.mcp.loading import link_to


@dataclass(frozen=True)
class Finding:
    server: Server
    tools: list[Listed]
    problems: list[str]


def problems() -> list[str]:
    """A sentence for each thing that is wrong with any server."""
    return [f"MCP server {each.server.name}: {text}" for each in inspect_all() for text in each.problems]


def inspect_all() -> list[Finding]:
    return inspect([server for server, _ in pool.configured()])


def inspect(servers: list[Server]) -> list[Finding]:
    release_connection()
    return async_to_sync(_side_by_side)(servers)


async def _side_by_side(servers: list[Server]) -> list[Finding]:
    return list(await asyncio.gather(*map(_inspect, servers)))


async def _inspect(server: Server) -> Finding:
    try:
        async with link_to(server) as link:
            return Finding(server, link.listing.tools, link.listing.left_out)
    except Unusable as error:
        return Finding(server, [], [str(error)])
