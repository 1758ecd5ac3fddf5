"""The application. It needs a running `streams.runtime.Runtime`, which `serve` provides."""

from channels.routing import ProtocolTypeRouter, URLRouter
from channels.security.websocket import WebsocketDenier
from django.core.asgi import get_asgi_application
from django.urls import path, re_path

from accounts.sockets import CredentialMiddleware
from streams.consumer import StreamConsumer

sockets = [
    path("ws/", CredentialMiddleware(StreamConsumer.as_asgi())),
    re_path("", WebsocketDenier.as_asgi()),
]
application = ProtocolTypeRouter({"http": get_asgi_application(), "websocket": URLRouter(sockets)})
