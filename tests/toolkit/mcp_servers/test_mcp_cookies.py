import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.harness.client import Client

ABOUT = {
    "protocolVersion": "2025-06-18",
    "capabilities": {"tools": {}},
    "serverInfo": {"name": "s", "version": "1"},
}


class Handler(BaseHTTPRequestHandler):
    """Its load balancer sets a cookie at the handshake. Its tool sets another, and tells which it got."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        result, cookie = {
            "initialize": (ABOUT, "node=2"),
            "tools/list": ({"tools": [{"name": "enter", "inputSchema": {"type": "object"}}]}, None),
            "tools/call": ({"content": [{"type": "text", "text": str(self.headers["Cookie"])}]}, "who=me"),
        }.get(request["method"], (None, None))
        outcome = {"result": result} if result else {"error": {"code": -32601, "message": "No such method"}}
        self.send_response(200 if "id" in request else 202)
        self.send_header("Content-Type", "application/json")
        if cookie:
            self.send_header("Set-Cookie", cookie)
        self.end_headers()
        if "id" in request:
            self.wfile.write(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | outcome).encode())


@pytest.fixture
def url():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield f"http://127.0.0.1:{server.server_port}/mcp"
        server.shutdown()


def test_a_cookie_from_one_users_call_is_not_sent_with_anothers(url, configure, engine, provider, ada, bob):
    configure(s={"url": url, "approval": "never"})

    for client in (Client(ada), Client(bob)):
        reply = client.send()
        provider.next_call().call_tools(("s__enter", {}))
        (last := provider.next_call()).answer("Done.")
        client.ended(reply)

        assert last.results == ["node=2"]
