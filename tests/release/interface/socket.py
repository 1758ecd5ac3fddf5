"""The socket's messages, as a client sees them while it uses every one."""

import contextlib
import uuid

from channels.testing import WebsocketCommunicator

from chatproject.asgi import application
from conversations.events import messages_changed
from conversations.imports.importer import tell_tabs
from tests.harness.waiting import PATIENCE


def describe(client, engine, provider):
    with contextlib.closing(Listener(client, engine)) as socket:
        reply = client.send()
        socket.until("message.created", "conversation.changed")
        socket.send(type="join", stream=reply["id"], cursor=0)
        provider.next_call().answer("Hello.")
        socket.until("frames", "end")
        socket.send(type="leave", stream=reply["id"])
        socket.send(type="join", stream=str(uuid.uuid4()))
        socket.send(type="ping")
        socket.until("pong", "error not_found")
        messages_changed(reply["conversation"])
        tell_tabs([client.user.pk])
        client.succeed("DELETE", f"/api/conversations/{reply['conversation']}/")
        socket.until("messages.changed", "resync", "conversation.removed")
    return socket.seen


class Listener:
    def __init__(self, client, engine):
        headers = [(name.lower().encode(), value.encode()) for name, value in client.headers.items()]
        self._socket = WebsocketCommunicator(application, "/ws/", headers)
        self._run = lambda coroutine: engine.submit(coroutine).result()
        self.seen = {}
        assert self._run(self._socket.connect(PATIENCE))[0]
        self.send(type="ping")  # its answer shows that the socket is among those who get events
        self.until("pong")

    def send(self, **message):
        self._run(self._socket.send_json_to(message))

    def until(self, *names):
        while not self.seen.keys() >= set(names):
            message = self._run(self._socket.receive_json_from(PATIENCE))
            name = message.get("event") or f"{message['type']} {message.get('code', '')}".strip()
            assert name != "error bad_request", message
            self.seen[name] = {field: {type(value).__name__: {}} for field, value in message.items()}

    def close(self):
        self._run(self._socket.disconnect(timeout=PATIENCE))
