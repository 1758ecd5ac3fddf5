"""A server that is a child process. It gets HOME, PATH and the like, and nothing else of our environment."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import anyio
from mcp.client.stdio import StdioServerParameters, stdio_client

from plumbing import child
from plumbing.confine import Ending, Limits
from toolkit.mcp.config import MESSAGE_BYTES, Server
from toolkit.mcp.errors import Unusable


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
            await send.send(message)
    ended.set()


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
