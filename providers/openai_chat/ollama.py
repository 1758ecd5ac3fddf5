"""Ollama is asked through its own API, since its Chat Completions cut a long prompt and say nothing.

No other server may get these requests. So a server is asked whether it is Ollama only if it is on
Ollama's port, or has signed a chunk with Ollama's fingerprint. The call that first shows the
fingerprint is given up before its first event, and made again here.
"""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import TypeVar

from msgspec import Struct
from yarl import URL

from providers import http
from providers.base import CallRefused, Json, Options, ProviderError
from providers.events import Event
from providers.failures import MESSAGES
from providers.openai_chat.ollama_wire import OllamaTranslator, native_body
from providers.sse import JsonLines

T = TypeVar("T")

PORT = 11434
FINGERPRINT = "fp_ollama"
LOOKUP_SECONDS = 5

_found_at: set[str] = set()  # the base URLs at which this process has met Ollama


class LoadedModel(Struct):
    name: str
    context_length: int = 0


class Loaded(Struct):
    models: list[LoadedModel]


class Details(Struct):
    capabilities: list[str]


class Ollama:
    def __init__(self, model: str, options: Options) -> None:
        self._model = model
        self._options = options
        self._headers = http.bearer(options.api_key)

    @property
    def is_expected(self) -> bool:
        return self._options.base_url in _found_at or URL(self._options.base_url).port == PORT

    async def is_there(self) -> bool:
        """A gateway passes on the fingerprint but not the API, and another server may take the port."""
        if await self._look_up("ps", Loaded) is None:
            _found_at.discard(self._options.base_url)
            return False
        _found_at.add(self._options.base_url)
        return True

    async def stream(self, body: Json) -> AsyncGenerator[Event, None]:
        """`body` is that of a Chat Completions request."""
        native = native_body(body)
        if any("images" in message for message in native["messages"]):
            await self._require_vision()
        translator = OllamaTranslator(
            self._model, starts_in_reasoning=self._options.starts_in_reasoning, has_tools="tools" in native
        )
        events = http.post(self._address("chat"), self._headers, native, translator, JsonLines)
        try:
            async with aclosing(events):
                async for event in events:
                    yield event
        except ProviderError as error:
            if error.code == "context_too_long" and error.context_tokens is None:
                error.context_tokens = await self._context_tokens()
            raise

    async def _require_vision(self) -> None:
        """Ollama may drop the images for a model that cannot see, which then makes up what they show."""
        details = await self._look_up("show", Details, {"model": self._model})
        if details and "vision" not in details.capabilities:
            raise CallRefused("no_vision", MESSAGES["no_vision"])

    async def _context_tokens(self) -> int | None:
        """The size that the model was loaded with, which is mostly far less than it could take."""
        loaded = await self._look_up("ps", Loaded)
        names = (self._model.lower(), f"{self._model.lower()}:latest")
        for model in loaded.models if loaded else ():
            if model.name.lower() in names and model.context_length > 0:
                return model.context_length
        return None

    async def _look_up(self, route: str, shape: type[T], body: Json | None = None) -> T | None:
        try:
            async with asyncio.timeout(LOOKUP_SECONDS):
                return await http.fetch(self._address(route), self._headers, shape, body)
        except (ProviderError, TimeoutError):
            return None

    def _address(self, route: str) -> URL:
        return http.address(self._options.base_url, f"../api/{route}")
