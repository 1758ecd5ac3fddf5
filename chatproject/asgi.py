"""The application. It needs a running `streams.runtime.Runtime`, which `serve` provides."""

import contextlib
import os
from typing import IO, Any

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import WebsocketDenier
from django.core.handlers.asgi import ASGIHandler
from django.urls import path, re_path

from accounts.sockets import CredentialMiddleware
from chatproject.errors import error_response
from plumbing import database
from privacy.journal import start
from streams.transports.consumer import StreamConsumer


class Handler(ASGIHandler):
    """The server puts a request's body in the scope."""

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        with scope.get("body_file", contextlib.nullcontext()):
            await super().handle(scope, receive, send)

    def create_request(self, scope: Any, body_file: IO[bytes]) -> Any:
        body_file = scope.get("body_file", body_file)
        try:
            return super().create_request(_measured(scope, body_file), body_file)
        except (ValueError, LookupError):  # Django reads Content-Type here, ahead of any error handler
            return None, error_response(400, "bad_request", "The Content-Type header is malformed.")


def _measured(scope: Any, body_file: IO[bytes]) -> Any:
    """DRF takes a body without a length for an empty one."""
    if b"transfer-encoding" not in dict(scope["headers"]):
        return scope
    length = body_file.seek(0, os.SEEK_END)
    body_file.seek(0)
    return scope | {"headers": [*scope["headers"], (b"content-length", b"%d" % length)]}


sockets = [
    path("ws/", CredentialMiddleware(StreamConsumer.as_asgi())),
    re_path("", WebsocketDenier.as_asgi()),
]
router = ProtocolTypeRouter({"http": Handler(), "websocket": URLRouter(sockets)})


async def application(scope: Any, receive: Any, send: Any) -> None:
    if not start.applied.is_set():  # something other than `serve` has started us
        await database.writes.run(start.apply_journal)
    await router(scope, receive, send)
