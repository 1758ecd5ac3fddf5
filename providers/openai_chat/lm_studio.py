"""LM Studio drops the middle of a long conversation and says nothing, but its own API tells how much fits.

No other server may get that request. LM Studio is known by its port, or by giving the model's name as a
chunk's fingerprint.
"""

import asyncio

from msgspec import Struct
from yarl import URL

from providers import http
from providers.base import Options, ProviderError

PORT = 1234
LOOKUP_SECONDS = 5

found_at: set[str] = set()  # the base URLs at which this process has seen such a fingerprint


class Model(Struct):
    id: str
    loaded_context_length: int | None = None  # mostly far less than the model could take


class Models(Struct):
    data: list[Model]


async def context_tokens(model: str, options: Options) -> int | None:
    """Asked each time, since a model can be loaded again with another size. None until it is loaded."""
    if options.base_url not in found_at and URL(options.base_url).port != PORT:
        return None
    address = http.address(options.base_url, "../api/v0/models")
    try:
        async with asyncio.timeout(LOOKUP_SECONDS):
            listed = await http.fetch(address, http.bearer(options.api_key), Models)
    except (ProviderError, TimeoutError):  # a gateway passes on the fingerprint, but not the API
        return None
    return next((each.loaded_context_length for each in listed.data if each.id == model), None)
