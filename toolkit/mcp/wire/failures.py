"""Puts the client's errors into our words. Its own may quote an address or a key."""

import httpx2
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError
from mcp_types import INVALID_PARAMS, METHOD_NOT_FOUND

from assistant.tools.base import UNKNOWN, ToolError
from toolkit.mcp.config import TOO_LONG, Server
from toolkit.mcp.errors import Unusable
from toolkit.mcp.wire.http import LinkLocal, TooLong

NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout)


def of_server(error: BaseException, server: Server, status: int) -> Unusable:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return error if isinstance(error, Unusable) else Unusable(_reason(error, server, status))


def _reason(error: BaseException, server: Server, status: int) -> str:
    if isinstance(error, TimeoutError):
        return f"It did not answer within {server.start_seconds:g} seconds."
    if _is_too_long(error):
        return TOO_LONG
    cause = error if isinstance(error, NEVER_SENT) else error.__cause__  # over SSE it comes unwrapped
    if isinstance(cause, LinkLocal):
        return "Its address is link-local, which is not allowed: cloud metadata services use those."
    if isinstance(cause, NEVER_SENT):
        return "It could not be reached. Check its address and its certificate."
    if isinstance(error, ConnectionClosedError) and server.command:
        return "Its process ended. Run its command by hand to see why."
    if isinstance(error, ConnectionClosedError | SessionNotFoundError):
        return "The connection was lost."
    if status in (401, 403):
        return f"It refused access (HTTP {status}). Check its key."
    if 300 <= status < 400:
        return "It answered with a redirect, which is not followed. Give the final address."
    if status >= 400:
        return f"It answered with HTTP {status}."
    return f"It did not answer as an MCP server with tools does ({type(error).__name__})."


def _is_too_long(error: BaseException) -> bool:
    if isinstance(error, MCPError) and error.message == TOO_LONG:
        return True
    causes = (error, error.__cause__)
    return any(
        isinstance(each, TooLong) or (isinstance(each, httpx2.SSEError) and "byte limit" in str(each))
        for each in causes
    )


def of_call(error: Exception) -> ToolError:
    if _is_too_long(error):
        return ToolError(f"{TOO_LONG} {UNKNOWN}")
    if isinstance(error, SessionNotFoundError) or isinstance(error.__cause__, NEVER_SENT):
        return ToolError("The connection to this tool's server was lost before the call, so it was not made.")
    if isinstance(error, ConnectionClosedError):
        return ToolError(f"The connection to this tool's server was lost during the call. {UNKNOWN}")
    if isinstance(error, MCPError) and error.code in (INVALID_PARAMS, METHOD_NOT_FOUND):
        return ToolError(f"The tool's server refused the call: {error.message}")
    if isinstance(error, MCPError):
        return ToolError(f"The call failed. {UNKNOWN} The error was: {error.message}")
    return ToolError(f"The tool's server gave an answer that cannot be used. {UNKNOWN}")
