"""The application. It needs a running `streams.runtime.Runtime`, which `serve` provides."""

from typing import IO, Any

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import WebsocketDenier
from django.core.handlers.asgi import ASGIHandler
from django.urls import path, re_path

from accounts.sockets import CredentialMiddleware
from chatproject.errors import error_response
from streams.consumer import StreamConsumer


class Handler(ASGIHandler):
    def create_request(self, scope: Any, body_file: IO[bytes]) -> Any:
        try:
            return super().create_request(scope, body_file)
        except (ValueError, LookupError):  # Django reads Content-Type here, ahead of any error handler
            return None, error_response(400, "bad_request", "The Content-Type header is malformed.")


sockets = [
    path("ws/", CredentialMiddleware(StreamConsumer.as_asgi())),
    re_path("", WebsocketDenier.as_asgi()),
]
application = ProtocolTypeRouter({"http": Handler(), "websocket": URLRouter(sockets)})
