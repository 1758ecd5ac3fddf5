"""A Chat Completions server on loopback that says only what the test tells it to."""

import contextlib
import json
import queue
import select
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.harness.waiting import PATIENCE


def chunk(finish_reason=None, **delta):
    return event({"choices": [{"index": 0, "delta": delta, "finish_reason": finish_reason}]})


def event(payload):
    return f"data: {json.dumps(payload)}\n\n".encode()


class Call:
    """One request from the product. Writing to one that has hung up does nothing."""

    def __init__(self, connection, path, headers, body):
        self.path = path
        self.headers = headers
        self.body = body
        self.over = threading.Event()
        self._connection = connection
        self._responded = False

    @property
    def messages(self):
        return [(message["role"], message.get("content")) for message in self.body["messages"]]

    def respond(self, status=200, **headers):
        self._responded = True
        headers = {"Content-Type": "text/event-stream", "Connection": "close"} | headers
        self.write(
            f"HTTP/1.1 {status} -\r\n{''.join(f'{k}: {v}{CRLF}' for k, v in headers.items())}\r\n".encode()
        )

    def write(self, data):
        if not self._responded:
            self.respond()
        with contextlib.suppress(OSError):
            self._connection.sendall(data)

    def say(self, text):
        self.write(chunk(content=text))

    def say_until_held_back(self, text, most):
        """Returns how often it said the text before the product stopped reading."""
        for count in range(most):
            _, writable, _ = select.select([], [self._connection], [], 1)
            if not writable:
                return count
            self.say(text)
        return most

    def think(self, text):
        self.write(chunk(reasoning_content=text))

    def finish(self, reason="stop", tokens=(7, 3)):
        usage = (
            {"choices": [], "usage": {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]}}
            if tokens
            else {}
        )
        self.write(chunk(reason) + event(usage) + b"data: [DONE]\n\n")
        self.drop()

    def answer(self, text):
        self.say(text)
        self.finish()

    def call_tools(self, *calls, finish=True):
        """Each is a name with its arguments, as a dict or as raw text."""
        for index, (name, arguments) in enumerate(calls):
            text = arguments if isinstance(arguments, str) else json.dumps(arguments)
            function = {"name": name, "arguments": text}
            self.write(chunk(tool_calls=[{"index": index, "id": str(index), "function": function}]))
        if finish:
            self.finish("tool_calls")

    @property
    def tools(self):
        return [tool["function"]["name"] for tool in self.body.get("tools", [])]

    @property
    def results(self):
        return [content.removeprefix("Error: ") for role, content in self.messages if role == "tool"]

    def list_models(self, *names):
        self.respond(**{"Content-Type": "application/json"})
        self.write(json.dumps({"data": [{"id": name} for name in names]}).encode())
        self.drop()

    def refuse(self, status, message="No."):
        self.respond(status)
        self.write(json.dumps({"error": {"message": message}}).encode())
        self.drop()

    def drop(self):
        self.over.set()

    def was_hung_up_on(self):
        readable, _, _ = select.select([self._connection], [], [], 0)
        try:
            return bool(readable) and not self._connection.recv(1, socket.MSG_PEEK)
        except ConnectionError:
            return True


CRLF = "\r\n"


class Provider(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.calls = []
        self.unseen = queue.Queue()

    def next_call(self):
        return self.unseen.get(timeout=PATIENCE)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        for call in self.calls:
            call.drop()
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_GET(self):
        self.hand_over(None)

    def do_POST(self):
        self.hand_over(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

    def hand_over(self, body):
        call = Call(self.connection, self.path, self.headers, body)
        self.server.calls.append(call)
        self.server.unseen.put(call)
        call.over.wait()
