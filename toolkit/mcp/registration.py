"""A server's tools are known only once it runs, so a middleware adds them to each reply."""

from assistant.actions import catalog_changes
from assistant.models import McpServer
from assistant.tools import approval_scope
from assistant.turn import middleware
from toolkit.mcp import pool
from toolkit.mcp.listing import prefix_of
from toolkit.mcp.middleware import add_tools


def register() -> None:
    middleware.register(add_tools)
    approval_scope.register_destinations(_servers_of)
    catalog_changes.watch(McpServer)


def _servers_of(tools: set[str]) -> list[object]:
    return [
        (server.name, server.url, server.command, server.args)
        for server, _ in pool.configured()
        if any(name.startswith(prefix_of(server.name)) for name in tools)
    ]
