"""Answers drf-spectacular's questions about a view from its `Route`."""

from typing import Any

from drf_spectacular.drainage import error
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import Direction, OpenApiParameter, OpenApiResponse
from rest_framework.serializers import ModelSerializer

from chatproject.schema.route import Route
from chatproject.schema.routes import GROUPS
from chatproject.schema.shapes.base import Error

ROUTES = {address: (group, route) for group, routes in GROUPS.items() for address, route in routes.items()}
ALWAYS = {
    400: "`bad_request`, or a code that names the cause.",
    401: "`not_authenticated`: credentials are missing, wrong, expired or revoked.",
    503: "`unavailable`, `disk_full` or the like: worth trying again.",
}
WITH_ID = {404: "`not_found`: it does not exist, or you may not see it."}
WITH_CHANGE = {403: "`forbidden`: you may not do this, or the CSRF check failed."}
WITH_BODY = {413: "`too_large`"}
WITH_JSON = {415: "`unsupported_media_type`: the body must be `application/json`."}
RETRY_AFTER = OpenApiParameter("Retry-After", int, "header", description="In seconds.", response=[429, 503])


class Inspector(AutoSchema):
    group: str
    route: Route

    def is_excluded(self) -> bool:
        if (address := f"{self.method} {self.path}") not in ROUTES:
            error(f"{address} is not described in chatproject/schema/routes.")
            return True
        self.group, self.route = ROUTES[address]
        return False

    def get_operation_id(self) -> str:
        return self.route.name

    def get_tags(self) -> list[str]:
        return [self.group]

    def get_summary(self) -> str:
        return self.route.about.partition(". ")[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        return self.route.about.partition(". ")[2]

    def get_auth(self) -> list[dict[str, Any]]:
        cookies: dict[str, Any] = {"session": []} if self.method == "GET" else {"session": [], "csrf": []}
        return [{"token": []}, cookies] if self.route.by_token else [cookies]

    def get_override_parameters(self) -> list[Any]:
        return [*self.route.query, RETRY_AFTER]

    def get_request_serializer(self) -> Any:
        return self.route.takes

    def get_response_serializers(self) -> Any:
        refusals = sorted(self._refusals().items())
        return {**self.route.gives, **{status: OpenApiResponse(Error, why) for status, why in refusals}}

    def _refusals(self) -> dict[int, str]:
        return {
            **ALWAYS,
            **(WITH_ID if "{" in self.path else {}),
            **(WITH_CHANGE if self.method != "GET" else {}),
            **(WITH_BODY if self.route.takes else {}),
            **(WITH_JSON if isinstance(self.route.takes, type) else {}),
            **self.route.refuses,
        }

    def _map_basic_serializer(self, serializer: Any, direction: Direction) -> dict[str, Any]:
        """A model's field is in every response, even if a row could be made without it."""
        schema: dict[str, Any] = super()._map_basic_serializer(serializer, direction)
        if isinstance(serializer, ModelSerializer):
            sometimes = getattr(serializer, "sometimes", ())
            schema["required"] = [name for name in schema["properties"] if name not in sometimes]
        return schema
