"""For a project whose server sends ASGI's lifespan events, such as uvicorn."""

from collections.abc import Awaitable, Callable
from typing import Any

from streams.runtime import Runtime

Application = Callable[[Any, Any, Any], Awaitable[None]]


def with_runtime(application: Application, *, worker: bool = True) -> Application:
    async def wrapped(scope: Any, receive: Any, send: Any) -> None:
        if scope["type"] != "lifespan":
            await application(scope, receive, send)
            return
        await receive()
        async with Runtime(worker=worker).running():
            await send({"type": "lifespan.startup.complete"})
            await receive()
        await send({"type": "lifespan.shutdown.complete"})

    return wrapped
