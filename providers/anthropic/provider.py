"""Joins the request and the translator to the HTTP shell."""

from collections.abc import AsyncGenerator
from functools import partial

from providers import http
from providers.anthropic.request import CONTROLS, accepts_prefill, body_of, with_extras
from providers.anthropic.translator import MessagesTranslator
from providers.anthropic.wire import VENDOR
from providers.base import Provider
from providers.events import Event
from providers.prompt import Request
from providers.rewording import until_accepted
from providers.stale_reasoning import without_reasoning

API_VERSION = "2023-06-01"
LARGEST_PAGE = 1000


class Anthropic(Provider):
    name = "anthropic"
    carried_controls = CONTROLS

    @property
    def can_prefill(self) -> bool:
        return self.options.prefill and accepts_prefill(self.model)

    async def list_models(self) -> list[str]:
        url = http.address(self.options.base_url, "v1/models").update_query(limit=LARGEST_PAGE)
        return await http.model_names(url, self._headers)

    def stream(self, request: Request) -> AsyncGenerator[Event, None]:
        """If it is rejected with and without earlier reasoning, both are tried again without extras."""
        return until_accepted(partial(self._ask, request), True, lambda _extras, _rejected: False)

    def _ask(self, request: Request, extras: bool) -> AsyncGenerator[Event, None]:
        post = partial(self._post, extras=extras)
        return until_accepted(post, request, lambda rejected, _: without_reasoning(rejected, VENDOR))

    def _post(self, request: Request, *, extras: bool) -> AsyncGenerator[Event, None]:
        url = http.address(self.options.base_url, "v1/messages")
        body = body_of(request, self.model, self.options)
        if extras:
            body = with_extras(body)
        return http.post(url, self._headers, body, MessagesTranslator(request.prefill))

    @property
    def _headers(self) -> dict[str, str]:
        key = {"x-api-key": self.options.api_key} if self.options.api_key else {}
        return {"anthropic-version": API_VERSION} | key
