"""The web servers that `serve` can run. Each is imported only once it is chosen."""

import importlib.util
import socket
from collections.abc import Coroutine
from typing import Any, Protocol

from django.core.management import CommandError
from django.urls import get_resolver

NAMES = ("daphne", "uvicorn")

Life = Coroutine[Any, Any, None]


class WebServer(Protocol):
    def serve(self, listener: socket.socket, life: Life) -> None:
        """Exits the process when `life` is over."""


def load(name: str) -> WebServer:
    """Comes after `process.prepare`, since Daphne makes its event loop as it is imported."""
    if name == "uvicorn" and not all(map(importlib.util.find_spec, ("uvicorn", "httptools", "websockets"))):
        raise CommandError("This server is an extra: install it with `pip install 'steadychat[uvicorn]'`.")
    server = importlib.import_module(f"{__name__}.{name}")
    get_resolver().check()  # imports the views, which the first request would wait for
    return server
