"""Reads the payloads of a protocol whose events each name their type."""

from collections.abc import Container
from typing import Annotated, TypeVar

from msgspec import Meta, Struct

from providers.base import ProviderError
from providers.decoding import decode
from providers.failures import Malformed

T = TypeVar("T")

MOST_INDEXES = 125_000  # a part takes two frames or more, so no reply has room for more parts

Index = Annotated[int, Meta(ge=0, lt=MOST_INDEXES)]
Tokens = Annotated[int, Meta(ge=0, lt=2**40)]


class Inconsistent(ProviderError):
    """Not `Malformed`, which is forgiven in a last event that the connection may have cut short."""

    def __init__(self) -> None:
        super().__init__("bad_response", "The provider's reply contradicts itself, so it cannot be trusted.")


class Typed(Struct):
    type: str = ""


def require(condition: object) -> None:
    if not condition:
        raise Inconsistent


def decode_event(payload: bytes, shape: type[T], known: Container[str]) -> T | None:
    """An event of a type that is not `known` may have any shape. Gateways add blanks and a `[DONE]`."""
    try:
        return decode(payload, shape)
    except Malformed:
        if payload.strip() in (b"", b"[DONE]") or decode(payload, Typed).type not in known:
            return None
        raise
