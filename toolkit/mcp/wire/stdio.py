"""A server that is a child process. It gets HOME, PATH and the like, and nothing else of our environment."""

import asyncio
import os
import re
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import anyio
import mcp_types as types
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.shared.message import SessionMessage
from pydantic_core import ValidationError

from plumbing import child
from plumbing.confine import LEFT_OUT, Ending, Limits
from toolkit.mcp.config import MESSAGE_BYTES, TOO_LONG, Server
from toolkit.mcp.errors import Unusable

# A response's id stands before or after its content, with at most the protocol's version beside it.
ID = r'"id"\s*:\s*"?(\d+)"?'
VERSION = r'"jsonrpc"\s*:\s*"2.0"'
ID_FIRST = re.compile(rf'^\s*{{\s*(?:{VERSION}\s*,\s*)?{ID}\s*,\s*(?:{VERSION}\s*,\s*)?"(?:result|error)"')
ID_LAST = re.compile(rf"{ID}\s*(?:,\s*{VERSION}\s*)?}}\s*$")


@asynccontextmanager
async def transport(server: Server, ended: asyncio.Event) -> AsyncIterator[Any]:
    """What it writes to stderr may quote a call or a key, so that goes nowhere."""
    parameters = await asyncio.to_thread(_parameters, server)
    with Path(os.devnull).open("w") as nowhere:  # noqa: ASYNC230
        async with stdio_client(parameters, nowhere) as (output, write), anyio.create_task_group() as group:
            send, read = anyio.create_memory_object_stream[Any]()
            group.start_soon(_relay, output, send, ended)
            with read:
                yield read, write
            group.cancel_scope.cancel()


async def _relay(output: Any, send: Any, ended: asyncio.Event) -> None:
    """The client tells nobody that the process has ended, until it is next asked for something."""
    with send, suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
        async for message in output:
            await send.send(_in_place_of_long(message) or message)
    ended.set()


def _in_place_of_long(message: object) -> SessionMessage | None:
    """An error for the one request whose answer was over the limit, so that the others go on."""
    line = str(message.errors()[0]["input"]) if isinstance(message, ValidationError) else ""
    if LEFT_OUT not in line or not (found := ID_FIRST.search(line) or ID_LAST.search(line)):
        return None
    error = types.ErrorData(code=types.PARSE_ERROR, message=TOO_LONG)
    return SessionMessage(types.JSONRPCError(jsonrpc="2.0", id=int(found[1]), error=error))


def _parameters(server: Server) -> StdioServerParameters:
    folder = Path(server.cwd or ".").expanduser().absolute()
    if not folder.is_dir():
        raise Unusable("Its working folder does not exist.")
    command = str(folder / Path(server.command).expanduser()) if "/" in server.command else server.command
    if not shutil.which(command, path=server.env.get("PATH")):
        raise Unusable("Its command was not found, or cannot be run.")
    limits = Limits(Ending.GROUP, line_bytes=MESSAGE_BYTES)  # the client would keep any line in memory
    python, *arguments = child.program_command(command, *server.args, limits=limits)
    return StdioServerParameters(command=python, args=arguments, env=server.env, cwd=folder)
