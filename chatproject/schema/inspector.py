"""What holds for every route, so that a view's `@extend_schema` need not repeat it."""

from typing import Any

from drf_spectacular.drainage import error
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter

from plumbing.openapi import refusal

ALWAYS = {
    400: refusal("`bad_request`, or a code that names the cause."),
    401: refusal("`not_authenticated`: credentials are missing, wrong, expired or revoked."),
    503: refusal("`unavailable`, `disk_full` or the like: worth trying again."),
}
WITH_ID = {404: refusal("`not_found`: it does not exist, or you may not see it.")}
WITH_CHANGE = {403: refusal("`forbidden`: you may not do this, or the CSRF check failed.")}
WITH_BODY = {413: refusal("`too_large`")}
WITH_JSON = {415: refusal("`unsupported_media_type`: the body must be `application/json`.")}
RETRY_AFTER = OpenApiParameter("Retry-After", int, "header", description="In seconds.", response=[429, 503])


class Defaults(AutoSchema):
    """For what a view's `@extend_schema` leaves out."""

    def get_summary(self) -> str:
        return self._paragraphs()[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        return "\n\n".join(self._paragraphs()[1:])

    def _paragraphs(self) -> list[str]:
        """Of the docstring of the view's method."""
        return [" ".join(paragraph.split()) for paragraph in super().get_description().split("\n\n")]

    def get_auth(self) -> list[dict[str, Any]]:
        cookies: dict[str, Any] = {"session": []} if self.method == "GET" else {"session": [], "csrf": []}
        return [{"token": []}, cookies]

    def get_override_parameters(self) -> list[Any]:
        return [RETRY_AFTER]

    def get_request_serializer(self) -> Any:
        return None


class UsualRefusals(Defaults):
    """Adds to the responses that a view names. A view's own wording of a status wins."""

    def get_response_serializers(self) -> Any:
        body = self.get_request_serializer()
        usual = {
            **ALWAYS,
            **(WITH_ID if "{" in self.path else {}),
            **(WITH_CHANGE if self.method != "GET" else {}),
            **(WITH_BODY if body else {}),
            **(WITH_JSON if isinstance(body, type) else {}),
        }
        named: Any = super().get_response_serializers()
        responses = usual | named
        return {status: responses[status] for status in sorted(responses, key=_status_code)}


def _status_code(status: int | tuple[int, str]) -> int:
    """A response is listed under its status, or under its status and its media type."""
    return status[0] if isinstance(status, tuple) else status


class Generator(SchemaGenerator):
    """Gives each view its `AutoSchema` only now.

    `@extend_schema` imports DEFAULT_SCHEMA_CLASS as it decorates a view. If that were an `AutoSchema`,
    every server would load the generator as it starts, though most are never asked for the document.
    """

    def create_view(self, callback: Any, method: str, request: Any = None) -> Any:
        view = super().create_view(callback, method, request)
        handler = getattr(view, method.lower())
        if decorated := getattr(handler, "kwargs", {}).get("schema"):
            view.schema = type("Schema", (UsualRefusals, decorated, Defaults), {})()
        else:
            error(f"{type(view).__name__}.{method.lower()} has no @extend_schema.")
            view.schema = Undescribed()
        return view


class Undescribed(AutoSchema):
    def is_excluded(self) -> bool:
        return True
