"""The thin HTTP shell around a pure translator."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Mapping
from typing import Any, Protocol, TypeVar

import aiohttp
import msgspec
from yarl import URL

from plumbing.outbound import pool
from plumbing.outbound.policy import SERVICES, AddressRefused
from plumbing.text import clean_text
from providers import read_batching
from providers.base import ProviderError, Unreachable
from providers.decoding import decode
from providers.events import Event
from providers.failures import EXPLANATION_BYTES, MESSAGES, Malformed, refused
from providers.sse import EVENT_BYTES, Payloads

T = TypeVar("T")

LINGER_SECONDS = 2  # for the usage, from a server that then neither says it is done nor hangs up
CLUES = {
    aiohttp.ClientConnectorCertificateError: "its certificate is not trusted",
    aiohttp.ClientConnectorSSLError: "no secure connection could be made",
    aiohttp.ClientConnectorDNSError: "its name was not found",
    aiohttp.ClientProxyConnectionError: "the proxy does not answer",
}
ADVICE = "Try again, or tell an administrator."


class Translator(Protocol):
    def read(self, payload: bytes) -> Iterable[Event]: ...

    def close(self) -> Iterable[Event]: ...

    @property
    def finished(self) -> bool:
        """Whether the answer is whole. Its usage may still follow."""

    @property
    def done(self) -> bool:
        """Whether the provider has said that nothing more will come."""


class Model(msgspec.Struct):
    id: str


class Models(msgspec.Struct):
    data: list[Model] | None  # null from an Ollama that has none yet


def address(base_url: str, path: str) -> URL:
    """Keeps the base's query, where some services want their API version."""
    return (URL(base_url) / path).extend_query(URL(base_url).query)


def bearer(api_key: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {api_key}"} if api_key else {}


async def fetch(url: URL, headers: Mapping[str, str], shape: type[T], body: Any = None) -> T:
    """One JSON document. It is asked for with a POST if there is a `body`."""
    async with _open(url, headers, body) as response:
        answer = await _read_up_to(response, EVENT_BYTES)
    return decode(answer, shape)


async def model_names(url: URL, headers: Mapping[str, str]) -> list[str]:
    models = await fetch(url, headers, Models)
    return sorted({clean_text(model.id) for model in models.data or ()})


async def post(
    url: URL,
    headers: Mapping[str, str],
    body: Any,
    translator: Translator,
    framing: type[Payloads] = Payloads,
) -> AsyncGenerator[Event, None]:
    """A connection that breaks after the headers just ends the events, without a `Finish`."""
    async with _open(url, headers, body) as response:
        payloads, deadline = framing(), None
        with read_batching.gathering(response) as gather:
            while not translator.done and (chunk := await _read_before(deadline, response)):
                for payload in payloads.feed(chunk):  # a comment is none, so keep-alives move no deadline
                    for event in translator.read(payload):
                        yield event
                    deadline = (
                        asyncio.get_running_loop().time() + LINGER_SECONDS if translator.finished else None
                    )
                if deadline is None:
                    gather()
    for event in leftovers(payloads, translator):
        yield event


@contextlib.asynccontextmanager
async def _open(url: URL, headers: Mapping[str, str], body: Any) -> AsyncIterator[aiohttp.ClientResponse]:
    headers = {"Content-Type": "application/json", **headers}
    data = None if body is None else msgspec.json.encode(body)
    request = pool.request(SERVICES, "POST" if data else "GET", url, headers, data)
    async with contextlib.AsyncExitStack() as stack:
        try:
            response = await stack.enter_async_context(request)
        except (aiohttp.ClientError, OSError) as error:
            raise connection_failure(error, url.host or "") from None
        except ValueError:  # such as a line break in the key, or a password in the URL beside it
            raise Unreachable("provider_settings", MESSAGES["provider_settings"]) from None
        if response.status != 200:
            raise refused(response.status, response.headers, await _read_up_to(response, EXPLANATION_BYTES))
        yield response


def connection_failure(error: Exception, host: str) -> ProviderError:
    if isinstance(error, aiohttp.ClientConnectorError) and isinstance(error.os_error, AddressRefused):
        reason = "has a link-local address, which is refused because cloud metadata services use those"
        advice = "An administrator has to give it another address."
        return Unreachable("provider_settings", f"The model's server at {host} {reason}. {advice}")
    clue = next((f" ({words})" for kind, words in CLUES.items() if isinstance(error, kind)), "")
    message = f"The model's server at {host} could not be reached{clue}. {ADVICE}"
    never_sent = isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError)
    return (Unreachable if never_sent else ProviderError)("provider_unreachable", message)


async def _read_up_to(response: aiohttp.ClientResponse, size: int) -> bytes:
    body = bytearray()
    while len(body) < size and (chunk := await _read(response)):
        body += chunk
    return bytes(body)


async def _read(response: aiohttp.ClientResponse) -> bytes:
    try:
        return await response.content.readany()
    except (aiohttp.ClientError, OSError):
        return b""


async def _read_before(deadline: float | None, response: aiohttp.ClientResponse) -> bytes:
    if deadline is None:  # spares every token the cost of a timeout
        return await _read(response)
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout_at(deadline):
            return await _read(response)
    return b""


def leftovers(payloads: Payloads, translator: Translator) -> Iterable[Event]:
    for payload in payloads.close():
        try:
            yield from translator.read(payload)
        except Malformed:
            break  # the connection broke in the middle of this event
    yield from translator.close()
