"""What there is to say about a route, beyond what its view and its address show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, inline_serializer
from rest_framework import serializers

Shape = type[serializers.BaseSerializer[Any]]
BYTES = {"type": "string", "format": "binary"}
FILE = {"application/octet-stream": BYTES}
CURSOR = OpenApiParameter("cursor", description="Follow `next` rather than making one.")
EVENTS = {
    (200, "text/event-stream"): OpenApiResponse(
        {"type": "object", "properties": {name: {"type": "string"} for name in ("id", "event", "data")}},
        "An event's `data` is a frame, an AI SDK `UIMessageChunk`, and its `id` is the frame's number. "
        "The last is `data: [DONE]`. One named `error` holds an Error, and ends the response early.",
    )
}


@dataclass(frozen=True)
class Route:
    name: str  # a generated client's method
    about: str  # its first sentence is the summary
    gives: Mapping[Any, Any]  # by status, or by status and media type
    takes: Shape | Mapping[str, Any] | None = None
    query: Sequence[Shape | OpenApiParameter] = ()
    refuses: Mapping[int, str] = field(default_factory=dict)  # beyond what any route of its kind may
    by_token: bool = True


def list_of(shape: Shape, **beside: "serializers.Field[Any, Any, Any, Any]") -> Shape:
    following = serializers.URLField(allow_null=True, help_text="The next page, if there is one.")
    fields = {"results": shape(many=True), "next": following, **beside}
    return type(inline_serializer(f"{shape.__name__}List", fields))
