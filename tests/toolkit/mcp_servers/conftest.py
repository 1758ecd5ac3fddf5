import asyncio
import json
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager
from contextvars import ContextVar
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.harness.ports import free_port
from tests.harness.waiting import PATIENCE, eventually
from toolkit.mcp import middleware, pool
from toolkit.mcp.config import read_servers

HERE = Path(__file__).parent


class Plain:
    def __init__(self, folder):
        self.folder = folder
        self.hold = folder / "hold"
        self.entry = {"command": sys.executable, "args": [str(HERE / "plain_server.py")], "cwd": str(folder)}
        self.offer("echo")

    def offer(self, *names, **schemas):
        schemas = {name: {} for name in names} | schemas
        self.list(
            [{"name": name, "inputSchema": {"type": "object"} | each} for name, each in schemas.items()]
        )

    def list(self, tools):
        (draft := self.folder / "draft").write_text(json.dumps(tools))
        draft.replace(self.folder / "tools.json")

    @property
    def pids(self):
        path = self.folder / "pids"
        return [int(pid) for pid in path.read_text().split()] if path.exists() else []

    def runs(self, pid):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
        return state.strip()[:1] not in ("", "Z")


@pytest.fixture
def plain(tmp_path):
    return Plain(tmp_path)


@pytest.fixture
def sdk_stdio():
    return {"command": sys.executable, "args": [str(HERE / "sdk_server.py")]}


@contextmanager
def listening(sdk_stdio, transport):
    def listens():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(
        [sys.executable, *sdk_stdio["args"], str(port := free_port()), transport]
    ) as process:
        try:
            eventually(listens)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture
def sdk_http(sdk_stdio):
    with listening(sdk_stdio, "streamable-http") as address:
        yield {"url": f"{address}/mcp"}


@pytest.fixture
def sdk_sse(sdk_stdio):
    with listening(sdk_stdio, "sse") as address:
        yield {"type": "sse", "url": f"{address}/sse"}


@pytest.fixture
def refuser():
    """Answers everything with its `status`, and keeps each request's path and key."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.seen.add((self.path, self.headers["Authorization"]))
            self.send_response(server.status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        def do_GET(self):
            self.do_POST()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.seen, server.url = 401, set(), f"http://127.0.0.1:{server.server_port}/mcp"
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def wait_for_servers(monkeypatch):
    """On a loaded machine a server is slower to start than a reply is patient."""

    def wait_for_servers(seconds):
        monkeypatch.setattr(middleware, "patience", ContextVar("patience", default=seconds))

    wait_for_servers(PATIENCE)
    return wait_for_servers


@pytest.fixture
def configure(settings):
    def configure(**entries):
        settings.MCP_SERVERS = read_servers(json.dumps({"mcpServers": entries}))

    return configure


@pytest.fixture
def engine(engine):
    async def disconnect():
        pool._connections.clear()
        tasks = [task for task in asyncio.all_tasks() if task.get_coro().__qualname__ == "Connection._keep"]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    yield engine
    engine.submit(disconnect()).result(PATIENCE)
