import secrets
from collections.abc import Callable
from typing import Any

from asgiref.sync import iscoroutinefunction, sync_to_async
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.utils.decorators import sync_and_async_middleware
from django.utils.deprecation import MiddlewareMixin

from chatproject import health, metrics, request_log
from chatproject.errors import error_response, unavailable
from plumbing.journal import sync
from plumbing.journal.chain import JournalError

MONITORING = {"/healthz": health.healthz, "/readyz": health.readyz, "/metrics": metrics.view}


class Front(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        """Monitoring comes ahead of the host check, since it calls by address."""
        if view := MONITORING.get(request.path):
            return view(request)
        request_log.begin(request)
        _keep_text_storable(request)
        return None

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        """What is erased here must not live on in a browser's or a proxy's cache."""
        if _turns_a_write_into_a_read(request, response):
            response = error_response(404, "not_found", "This address needs a slash at its end.")
        response.setdefault("Cache-Control", "no-store")
        if request.META.get("SIGNED_OUT"):
            response["Clear-Site-Data"] = '"storage"'
        if _answers_a_form_with_a_download(request, response):
            response.set_cookie("form_download", secrets.token_hex(8), samesite="Strict")
        request_log.finish(request, response)
        return response


def _keep_text_storable(request: HttpRequest) -> None:
    """For views that are not ours: the admin hands its query to the database, and a form hashes its text."""
    request.META["QUERY_STRING"] = request.META.get("QUERY_STRING", "").replace("%00", "%EF%BF%BD")
    request.encoding = "utf-8"  # whatever the client names: UTF-7, for one, can spell a lone surrogate


def _turns_a_write_into_a_read(request: HttpRequest, response: HttpResponseBase) -> bool:
    """Clients follow Django's redirect to the address with a slash by GET, and would report a success."""
    return response.status_code == 301 and request.path.startswith("/api/") and request.method == "POST"


def _answers_a_form_with_a_download(request: HttpRequest, response: HttpResponseBase) -> bool:
    """The page stays, and only a cookie can tell `submit-once.js` that the form may be used again."""
    return request.method == "POST" and response.get("Content-Disposition", "").startswith("attachment")


@sync_and_async_middleware
def require_journal(get_response: Callable[[HttpRequest], Any]) -> Callable[[HttpRequest], Any]:
    """A request does all of its work, but is answered as a success only if the journal has its decisions."""

    def respond(request: HttpRequest) -> Any:
        with sync.collecting_failures() as failures:
            response = get_response(request)
        return _write_again(request, response) if failures else response

    async def respond_async(request: HttpRequest) -> Any:
        with sync.collecting_failures() as failures:
            response = await get_response(request)
        return await sync_to_async(_write_again)(request, response) if failures else response

    return respond_async if iscoroutinefunction(get_response) else respond


def _write_again(request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
    """On a full disk, a deletion may have made the room by now."""
    try:
        sync.after_commit()
    except JournalError as error:
        if response.status_code < 400:
            return unavailable(request, error)
    return response
