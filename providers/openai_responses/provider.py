"""Joins the request and the translator to the HTTP shell."""

from collections.abc import AsyncGenerator

from providers import http
from providers.base import Json, Provider
from providers.events import Event
from providers.openai_responses.request import CONTROLS, body_of, reworded
from providers.openai_responses.translator import ResponsesTranslator
from providers.openai_responses.wire import VENDOR
from providers.prompt import Request
from providers.rewording import until_accepted
from providers.stale_reasoning import without_reasoning


class OpenAIResponses(Provider):
    name = "openai-responses"
    carried_controls = CONTROLS

    async def list_models(self) -> list[str]:
        url = http.address(self.options.base_url, "models")
        return await http.model_names(url, http.bearer(self.options.api_key))

    def stream(self, request: Request) -> AsyncGenerator[Event, None]:
        return until_accepted(self._ask, request, lambda rejected, _: without_reasoning(rejected, VENDOR))

    def _ask(self, request: Request) -> AsyncGenerator[Event, None]:
        return until_accepted(self._post, body_of(request, self.model, self.options), reworded)

    def _post(self, body: Json) -> AsyncGenerator[Event, None]:
        url = http.address(self.options.base_url, "responses")
        return http.post(url, http.bearer(self.options.api_key), body, ResponsesTranslator())
