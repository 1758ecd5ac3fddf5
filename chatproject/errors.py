"""Every failure's response: a page for a person, and `{"error": {"code", "message"}}` under /api/."""

import math
import sys
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults
from rest_framework import exceptions

from chatproject.metrics import REFUSALS
from plumbing import database, errors
from plumbing.errors import DomainError
from plumbing.serializers import ErrorSerializer
from streams.errors import Gone

STATUSES = {
    errors.SignedOut: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    Gone: 410,
    errors.TooMany: 429,
    errors.Unavailable: 503,
}
CODES = {400: "bad_request", 401: "not_authenticated", 403: "forbidden", 404: "not_found"}
RETRY_AFTER_SECONDS = 5


def error_response(status: int, code: str, message: str) -> JsonResponse:
    if status in (413, 429, 503):
        REFUSALS.labels(code).inc()
    headers = {"Retry-After": str(RETRY_AFTER_SECONDS)} if status in (429, 503) else {}
    body = ErrorSerializer({"error": {"code": code, "message": message}}).data
    return JsonResponse(body, status=status, headers=headers)


def api_error(error: Exception, context: dict[str, Any]) -> HttpResponse | None:
    if isinstance(error, DomainError):
        message = f"{error.field}: {error.message}" if error.field else error.message
        response = error_response(_status_of(error), error.code, message)
        if isinstance(error, errors.SignedOut):
            response["WWW-Authenticate"] = "Bearer"
        if error.retry_after:
            response["Retry-After"] = math.ceil(error.retry_after)
        return response
    if not isinstance(error, exceptions.APIException):
        return None
    code = CODES.get(error.status_code, error.default_code)
    response = error_response(error.status_code, code, _sentence(error.detail))
    if challenge := getattr(error, "auth_header", None):
        response["WWW-Authenticate"] = challenge
    return response


def _status_of(error: DomainError) -> int:
    statuses = (status for kind, status in STATUSES.items() if isinstance(error, kind))
    return next(statuses, 413 if error.code == "too_large" else 400)


def _sentence(detail: Any) -> str:
    if isinstance(detail, dict):
        return " ".join(f"{field}: {_sentence(problem)}" for field, problem in detail.items())
    return " ".join(map(_sentence, detail)) if isinstance(detail, list) else str(detail)


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith(("/api/", "/readyz"))


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return error_response(
            400, "unknown_host", "This server answers to another name: set STEADYCHAT_PUBLIC_URL."
        )
    if _is_api(request):
        return error_response(400, "bad_request", "The request is malformed.")
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_api(request):
        return error_response(404, "not_found", "There is nothing at this address.")
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    """Touches no database, and is also where an outage in any view or middleware ends up."""
    cause = sys.exception()
    if not isinstance(cause, database.OUTAGES):
        return error_response(500, **errors.InternalError().as_json()) if _is_api(request) else _page(500)
    database.reconnect()
    outage = database.explain(cause)
    return error_response(503, **outage.as_json()) if _is_api(request) else _page(503)


def unavailable(request: HttpRequest, error: errors.Unavailable) -> HttpResponse:
    return error_response(503, **error.as_json()) if _is_api(request) else _page(503, error.message)


def _page(status: int, reason: str = "") -> HttpResponse:
    headers = {"Retry-After": str(RETRY_AFTER_SECONDS)} if status == 503 else {}
    page = render_to_string(f"{status}.html", {"site_name": settings.SITE_NAME, "reason": reason})
    return HttpResponse(page, status=status, headers=headers)
