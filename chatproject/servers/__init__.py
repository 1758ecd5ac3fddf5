"""The web servers that `serve` can run. Each is imported only once it is chosen."""

import asyncio
import importlib.util
import socket
from collections.abc import Callable, Coroutine
from typing import Any

from django.core.management import CommandError

from chatproject import process

NAMES = ("daphne", "uvicorn")

Life = Coroutine[Any, Any, None]


def load(name: str) -> Callable[[socket.socket, Life], None]:
    """Returns a function that serves a listener, and exits the process when `life` is over."""
    if name == "daphne":
        return _run_daphne
    if not all(map(importlib.util.find_spec, ("uvicorn", "httptools", "websockets"))):
        raise CommandError("This server is an extra: install it with `pip install 'steadychat[uvicorn]'`.")
    return _run_uvicorn


def _run_daphne(listener: socket.socket, life: Life) -> None:
    from chatproject import asgi
    from chatproject.servers import daphne

    daphne.loop.create_task(life).add_done_callback(process.leave)
    daphne.Server(asgi.application, listener).run()


def _run_uvicorn(listener: socket.socket, life: Life) -> None:
    from chatproject import asgi
    from chatproject.servers import uvicorn

    loop = asyncio.new_event_loop()
    loop.create_task(life).add_done_callback(process.leave)
    loop.run_until_complete(uvicorn.Server(asgi.application).serve([listener]))
