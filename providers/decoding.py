"""From one payload's bytes to its struct."""

import json
from typing import TypeVar

import msgspec

from plumbing.json_size import measure
from providers.base import ProviderError
from providers.failures import Malformed

T = TypeVar("T")

MOST_VALUES = 1_000_000
NESTING = 100  # some of a payload is stored as it came, by code that recurses


def decode(payload: bytes, shape: type[T]) -> T:
    _require_modest(payload)
    try:
        try:
            return msgspec.json.decode(payload, type=shape)
        except ValueError:  # msgspec refuses lone surrogates and broken UTF-8, which models do emit
            return msgspec.convert(json.loads(payload.decode(errors="replace")), shape)
    except ValueError:
        raise Malformed from None


def _require_modest(payload: bytes) -> None:
    if len(payload) <= MOST_VALUES and payload.count(b"{") + payload.count(b"[") <= NESTING:
        return  # spares every token the cost of measuring
    values, depth = measure(payload, MOST_VALUES)
    if values > MOST_VALUES or depth > NESTING:
        limit = f"{MOST_VALUES:,} values or {NESTING} levels of nesting"
        raise ProviderError("bad_response", f"The provider sent over {limit} in one event.")
