"""A Chat Completions server on loopback, with real TLS and connections that stay open."""

import contextlib
import queue
import socket
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.harness.provider import chunk

ANSWER = chunk(content="Hi") + chunk("stop") + b"data: [DONE]\n\n"
SELF_SIGNED = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test"


def make_certificate(folder):
    """Returns a file that holds both the certificate and its key."""
    path = folder / "loopback.pem"
    command = [*SELF_SIGNED.split(), "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "-"]
    path.write_bytes(subprocess.run(command, check=True, capture_output=True).stdout)
    return path


class Exchange(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError):
            self.connection.do_handshake()
            self.server.handshakes.append(self.connection)
            super().handle()
        self.server.closed.put(self.connection)

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append(self.headers)
        self.server.script(self)

    def start(self, data):
        self.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nSet-Cookie: user=ada\r\n\r\n")
        self.say(data)

    def say(self, data, then=b""):
        self.wfile.write(b"%x\r\n%b\r\n%b" % (len(data), data, then))

    def end(self):
        self.say(b"")

    def answer(self):
        self.start(b": thinking\n\n")
        self.say(ANSWER, then=b"0\r\n\r\n")

    def drop(self):
        self.close_connection = True


class TlsServer(ThreadingHTTPServer):
    """`script` is given each exchange. When it returns, the server waits for a further request."""

    request_queue_size = 1024

    def __init__(self, certificate):
        super().__init__(("127.0.0.1", 0), Exchange)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate)
        self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.url = f"https://127.0.0.1:{self.server_port}/v1"
        self.script = Exchange.answer
        self.handshakes, self.requests, self.closed = [], [], queue.Queue()

    def close_connections(self):
        for connection in self.handshakes:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.close_connections()
        self.server_close()
