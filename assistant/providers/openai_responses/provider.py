"""Joins the request and the translator to the HTTP shell."""

from collections.abc import AsyncGenerator

from msgspec import Struct

from assistant.providers import http
from assistant.providers.base import Provider
from assistant.providers.events import Event
from assistant.providers.openai_responses.request import body_of
from assistant.providers.openai_responses.translator import ResponsesTranslator
from assistant.providers.openai_responses.wire import VENDOR
from assistant.providers.prompt import Request
from assistant.providers.stale_reasoning import dropping_stale_reasoning


class Model(Struct):
    id: str


class Models(Struct):
    data: list[Model]


class OpenAIResponses(Provider):
    name = "openai-responses"

    async def list_models(self) -> list[str]:
        url = http.address(self.options.base_url, "models")
        return [model.id for model in (await http.get(url, self._headers, Models)).data]

    def stream(self, request: Request) -> AsyncGenerator[Event, None]:
        return dropping_stale_reasoning(self._ask, request, VENDOR)

    def _ask(self, request: Request) -> AsyncGenerator[Event, None]:
        url = http.address(self.options.base_url, "responses")
        body = body_of(request, self.model, self.options)
        return http.post(url, self._headers, body, ResponsesTranslator())

    @property
    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.options.api_key}"} if self.options.api_key else {}
