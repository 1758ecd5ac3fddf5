"""The textbook Channels app: the vendor's SDK, then an insert and a `group_send` for each token."""

import asyncio
import os
import sys
from typing import Any

import django
import environ
from django.conf import settings
from django.db import connection, models
from django.http import HttpResponse
from django.urls import path

database = environ.Env.db_url_config(os.environ["DATABASE_URL"])
# Channels closes old connections before each message, which would otherwise mean a new one for each token.
database["CONN_MAX_AGE"] = None
CAPACITY = 1500  # past the default of 100, the layer drops messages without a word
if redis := os.environ.get("REDIS_URL"):
    hosts = [{"address": redis, "socket_timeout": None}]
    layer = {
        "BACKEND": "channels_redis.core.RedisChannelLayer",
        "CONFIG": {"hosts": hosts, "capacity": CAPACITY},
    }
else:
    layer = {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"capacity": CAPACITY}}
    database["OPTIONS"] = {"init_command": "PRAGMA journal_mode=WAL"}
settings.configure(
    DATABASES={"default": database},
    CHANNEL_LAYERS={"default": layer},
    ROOT_URLCONF=__name__,
    ALLOWED_HOSTS=["127.0.0.1"],
)
django.setup()

from channels.generic.websocket import AsyncJsonWebsocketConsumer  # noqa: E402 - these need the settings
from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from daphne.server import Server  # noqa: E402
from django.core.asgi import get_asgi_application  # noqa: E402
from openai import AsyncOpenAI  # noqa: E402

vendor = AsyncOpenAI(api_key="none")
urlpatterns = [path("readyz", lambda _: HttpResponse())]


class Token(models.Model):
    reply = models.CharField(max_length=40, db_index=True)
    text = models.TextField()

    class Meta:
        app_label = "textbook"

    def __str__(self) -> str:
        return self.text


class Chat(AsyncJsonWebsocketConsumer):
    async def connect(self) -> None:
        prompt = self.scope["url_route"]["kwargs"]["prompt"]
        await self.channel_layer.group_add(prompt, self.channel_name)
        await self.accept()
        self.answering = asyncio.create_task(self.answer(prompt))

    async def answer(self, prompt: str) -> None:
        messages = [{"role": "user", "content": prompt}]
        async for chunk in await vendor.chat.completions.create(
            model="scripted", messages=messages, stream=True
        ):
            if text := chunk.choices[0].delta.content:
                await Token.objects.acreate(reply=prompt, text=text)
                await self.channel_layer.group_send(prompt, {"type": "token", "text": text})
        await self.channel_layer.group_send(prompt, {"type": "end"})

    async def token(self, event: dict[str, Any]) -> None:
        await self.send_json(
            {"type": "frames", "frames": [{"type": "text-delta", "id": "t", "delta": event["text"]}]}
        )

    async def end(self, event: dict[str, Any]) -> None:
        await self.send_json(event)


if __name__ == "__main__":
    if Token._meta.db_table not in connection.introspection.table_names():
        with connection.schema_editor() as editor:
            editor.create_model(Token)
    routes = {"http": get_asgi_application(), "websocket": URLRouter([path("ask/<prompt>", Chat.as_asgi())])}
    Server(ProtocolTypeRouter(routes), [f"tcp:port={sys.argv[-1]}:interface=127.0.0.1"], verbosity=0).run()
