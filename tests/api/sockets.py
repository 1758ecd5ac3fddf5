"""A socket to the whole application inside this process, on an engine's loop."""

import asyncio
import json
import queue

from chatproject.asgi import application
from tests.harness.waiting import PATIENCE


class Socket:
    def __init__(self, engine, path, headers):
        self._engine = engine
        self._up, self._down = asyncio.Queue(), queue.Queue()
        pairs = [(name.lower().encode(), value.encode()) for name, value in headers.items()]
        self._scope = {"type": "websocket", "path": path, "headers": pairs}

    def __enter__(self):
        async def send(message):
            self._down.put(message)

        self._serving = self._engine.submit(application(self._scope, self._up.get, send))
        self._tell(type="websocket.connect")
        self.is_open = self._down.get(timeout=PATIENCE)["type"] == "websocket.accept"
        return self

    def __exit__(self, *_):
        self._tell(type="websocket.disconnect", code=1000)
        self._serving.result(PATIENCE)

    def send(self, **message):
        self.send_raw(json.dumps(message))

    def send_raw(self, data):
        self._tell(type="websocket.receive", **{"text" if isinstance(data, str) else "bytes": data})

    def receive(self):
        return json.loads(self._down.get(timeout=PATIENCE)["text"].encode())

    def until(self, **fields):
        """All that comes, up to the first message that has these fields."""
        messages = [self.receive()]
        while not fields.items() <= messages[-1].items():
            messages.append(self.receive())
        return messages

    def _tell(self, **message):
        self._engine.loop.call_soon_threadsafe(self._up.put_nowait, message)
