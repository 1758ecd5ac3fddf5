"""Pieces for `@extend_schema` that views of several apps use."""

from drf_spectacular.utils import OpenApiParameter, OpenApiResponse

from plumbing.serializers import ErrorSerializer


def refusal(why: str) -> OpenApiResponse:
    return OpenApiResponse(ErrorSerializer, why)


BYTES = {"type": "string", "format": "binary"}
FILE = {"application/octet-stream": BYTES}
EMPTY = {"type": "object"}
CURSOR = OpenApiParameter("cursor", description="Follow `next` rather than making one.")
PRESERVED = refusal("`preserved`: a legal hold or a restriction forbids it.")
TOO_MANY = refusal("`too_many`")
NEEDS_CONFIRMATION = refusal("`needs_confirmation`: replies drew on something private.")
