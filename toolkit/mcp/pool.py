"""This process's connections: one to each server."""

from uuid import UUID

from django.conf import settings

from assistant.models import McpServer
from plumbing import database
from toolkit.mcp.config import Server
from toolkit.mcp.connection import Connection

_connections: dict[str, Connection] = {}


def server_of(row: McpServer) -> Server:
    return Server(
        name=row.name,
        url=row.url,
        headers={"Authorization": f"Bearer {key}"} if (key := row.api_key) else {},
        without_approval=tuple(row.without_approval.replace(",", " ").split()),
        safe_to_repeat=tuple(row.safe_to_repeat.replace(",", " ").split()),
        call_seconds=row.call_seconds,
        output_characters=row.output_characters,
    )


def configured(user: UUID | None = None) -> list[tuple[Server, bool]]:
    """Each server, and whether the user may use it. Of two with one name, the file's counts."""
    servers = {server.name: (server, True) for server in settings.MCP_SERVERS}
    for row in McpServer.objects.filter(enabled=True).order_by("name"):
        is_allowed = row.for_everyone or bool(user and row.groups.filter(user=user).exists())
        servers.setdefault(row.name, (server_of(row), is_allowed))
    return list(servers.values())


async def connect(user: UUID | None = None) -> list[Connection]:
    """Brings the connections into line with the configuration, and returns those that the user may use."""
    servers = await database.reads.run_with_retry(configured, user)
    wanted = {server.name: server for server, _ in servers}
    for name, connection in list(_connections.items()):
        if connection.task.done() or connection.server != wanted.get(name):
            _connections.pop(name).retire()
    for name in wanted.keys() - _connections.keys():
        _connections[name] = Connection(wanted[name])
    return [_connections[server.name] for server, is_allowed in servers if is_allowed]


def known_problems() -> dict[str, str]:
    """By server, as this process's worker last found them."""
    return {name: each.problem for name, each in _connections.copy().items() if each.problem}
