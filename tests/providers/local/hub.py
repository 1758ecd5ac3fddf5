"""A stand-in for Hugging Face on the loopback interface, which serves one folder."""

import hashlib
import json
import threading
import uuid
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

COMMIT = "c0ffee00" * 5


class Hub(ThreadingHTTPServer):
    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repository = f"tests/miniature-{uuid.uuid4().hex[:8]}"  # a loaded model is kept by name
        self.files = {path.name: path.read_bytes() for path in folder.iterdir()}
        self.requests = []
        self.down = False
        self.flowing = threading.Event()  # clear it to hold the weights half-way
        self.flowing.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.flowing.set()
        self.shutdown()
        self.server_close()

    @property
    def weight_downloads(self):
        return sum(method == "GET" and path.endswith(".safetensors") for method, path in self.requests)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, self.path.partition("?")[0]
        hub.requests.append((self.command, path))
        name = path.rpartition("/")[2]
        if hub.down:
            self.close_connection = True
        elif hub.repository not in path:
            self.answer(b"{}", 404, {"X-Error-Code": "RepoNotFound"})
        elif "/tree/" in path:
            tree = [{"type": "file", "path": n, "size": len(b), "oid": etag(b)} for n, b in hub.files.items()]
            self.answer(json.dumps(tree).encode())
        elif path.startswith("/api/"):
            self.answer(json.dumps({"id": hub.repository, "sha": COMMIT}).encode())
        else:
            self.answer(hub.files[name], 200, {"X-Repo-Commit": COMMIT, "ETag": etag(hub.files[name])})

    do_HEAD = do_GET

    def answer(self, body, status=200, headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            with suppress(ConnectionError):
                self.wfile.write(body[: len(body) // 2])
                if self.path.endswith(".safetensors"):
                    self.server.flowing.wait()
                self.wfile.write(body[len(body) // 2 :])

    def log_message(self, *arguments):
        pass


def etag(body):
    return hashlib.sha1(body).hexdigest()
