"""What we know of a server before we reach it, and the file that says so."""

import json
import re
from typing import Annotated, Literal
from urllib.parse import urlsplit

import msgspec
from django.core.exceptions import ImproperlyConfigured

from toolkit.mcp.spellings import is_turned_off, respelled

MOST_SERVERS = 32
MOST_SECONDS = 3600
MESSAGE_BYTES = 16 * 2**20
TOO_LONG = f"The server's answer was over the limit of {MESSAGE_BYTES // 2**20} MiB."
EVERY_TOOL = "*"
HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+\n[ -~]*", re.ASCII)


class Server(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    """Keys that it does not know are ignored, since other programs read the same file."""

    name: str = ""
    type: str = ""  # only "sse" matters: otherwise `command` or `url` tells the transport
    disabled: bool = False  # such an entry is never read, but a value like "yes" must not pass unseen

    command: str = ""
    args: tuple[str, ...] = ()
    env: dict[str, str] = {}
    cwd: str | None = None

    url: str = ""
    headers: dict[str, str] = {}

    include_tools: tuple[str, ...] = (EVERY_TOOL,)
    disabled_tools: tuple[str, ...] = ()
    approval: Literal["always", "never"] = "always"
    without_approval: tuple[str, ...] = ()
    safe_to_repeat: tuple[str, ...] = ()
    call_seconds: Annotated[float, msgspec.Meta(gt=0, le=MOST_SECONDS)] | None = None
    start_seconds: Annotated[float, msgspec.Meta(gt=0, le=MOST_SECONDS)] = 30
    output_characters: Annotated[int, msgspec.Meta(gt=0)] | None = None

    def __repr__(self) -> str:
        """Without the rest, which holds secrets."""
        return f"Server({self.name!r})"

    def offers(self, tool: str) -> bool:
        return tool not in self.disabled_tools and not {tool, EVERY_TOOL}.isdisjoint(self.include_tools)

    def needs_approval(self, tool: str) -> bool:
        return self.approval != "never" and {tool, EVERY_TOOL}.isdisjoint(self.without_approval)

    def may_repeat(self, tool: str) -> bool:
        return not {tool, EVERY_TOOL}.isdisjoint(self.safe_to_repeat)


def read_servers(text: str) -> list[Server]:
    try:
        return [_server(name, entry) for name, entry in _entries(text).items()] if text else []
    except ValueError as error:
        raise ImproperlyConfigured(f"STEADYCHAT_MCP_CONFIG {error}.") from None


def _entries(text: str) -> dict[str, object]:
    try:
        whole = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"is not valid JSON at line {error.lineno}, column {error.colno}") from None
    except RecursionError:
        raise ValueError("is nested too deeply") from None
    entries = whole.get("mcpServers", whole.get("servers")) if isinstance(whole, dict) else None  # VS Code's
    if not isinstance(entries, dict):
        raise ValueError('must have the form {"mcpServers": {NAME: {...}}}')
    entries = {name: entry for name, entry in entries.items() if not is_turned_off(entry)}
    if len(entries) > MOST_SERVERS:
        raise ValueError(f"names over {MOST_SERVERS} servers")
    return entries


def _server(name: str, entry: object) -> Server:
    try:
        fields = respelled(msgspec.convert(entry, dict))
        server = msgspec.convert(fields | {"name": name}, Server)
        _check(server)
    except (ValueError, msgspec.ValidationError) as error:
        raise ValueError(f"has a wrong entry for {name[:64]!r}: {error}") from None
    return server


def _check(server: Server) -> None:
    if not (0 < len(server.name) <= 64 and server.name.isprintable()):
        raise ValueError("a name has 1 to 64 printable characters")
    if bool(server.command) == bool(server.url):
        raise ValueError('it needs either a "command" or a "url"')
    if server.url and not _is_web_address(server.url):
        raise ValueError('its "url" must be an http:// or https:// address')
    if not all(HEADER.fullmatch(f"{name}\n{value}") for name, value in server.headers.items()):
        raise ValueError('its "headers" must be ASCII, each on one line')


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
