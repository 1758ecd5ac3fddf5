"""Gives each request an id, which its response and all its log lines carry."""

import re
import time
import uuid

import structlog
from django.http import HttpRequest
from django.http.response import HttpResponseBase

logger = structlog.get_logger(__name__)

HEADER = "X-Request-ID"
FROM_A_PROXY = re.compile("[0-9a-fA-F-]{16,64}")
METHODS = ("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS")


def begin(request: HttpRequest) -> None:
    given = request.headers.get(HEADER, "")
    name = given if FROM_A_PROXY.fullmatch(given) else uuid.uuid4().hex
    request.META["BEGAN"] = (name, time.monotonic())
    structlog.contextvars.bind_contextvars(request=name)


def finish(request: HttpRequest, response: HttpResponseBase) -> None:
    """Logs the route's pattern. The address itself may hold a secret, or someone's words."""
    if "BEGAN" in request.META:
        response[HEADER], began = request.META["BEGAN"]
        logger.info(
            "request",
            method=request.method if request.method in METHODS else "other",
            route=request.resolver_match.route if request.resolver_match else None,
            status=response.status_code,
            ms=round(1000 * (time.monotonic() - began)),
        )
        structlog.contextvars.unbind_contextvars("request")
