"""Prometheus metrics, for whoever has STEADYCHAT_METRICS_TOKEN."""

import contextlib
import socket
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer

from django.conf import settings
from django.db import connection
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, REGISTRY, Counter, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from plumbing import database
from streams.models import UNFINISHED, StreamSession

REFUSALS = Counter("steadychat_refusals", "Requests that were refused for a limit or an outage.", ["code"])


class Replies(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        """While the database is down this is absent, and the process's own figures still come."""
        family = GaugeMetricFamily(
            "steadychat_replies", "Unfinished, in the whole installation.", labels=["status"]
        )
        try:
            counts = dict(StreamSession.objects.unfinished().values_list("status").annotate(Count("pk")))
        except database.OUTAGES:
            database.reconnect()
            return
        for status in UNFINISHED:
            family.add_metric([status], counts.get(status, 0))
        yield family


def view(request: HttpRequest) -> HttpResponse:
    return _respond(request.headers.get("Authorization", ""))


def _respond(authorization: str) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return HttpResponse("Set STEADYCHAT_METRICS_TOKEN to turn metrics on.\n", "text/plain", 404)
    if not constant_time_compare(authorization, f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(
            "This needs the metrics token.\n", "text/plain", 401, headers={"WWW-Authenticate": "Bearer"}
        )
    return HttpResponse(generate_latest(REGISTRY) + generate_latest(Replies()), CONTENT_TYPE_PLAIN_0_0_4)


class Handler(BaseHTTPRequestHandler):
    timeout = 10

    def do_GET(self) -> None:
        with contextlib.closing(connection):
            response = _respond(self.headers.get("Authorization", ""))
        self.send_response_only(response.status_code)
        for name, value in response.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.content)

    def log_message(self, *_: object) -> None:
        """It would print the request's line."""


def serve_apart(listener: socket.socket) -> None:
    """For a worker, which has no web server."""
    server = HTTPServer(listener.getsockname()[:2], Handler, bind_and_activate=False)
    server.socket.close()
    server.socket = listener
    threading.Thread(target=server.serve_forever, daemon=True).start()
