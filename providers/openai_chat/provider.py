from collections.abc import AsyncGenerator

from providers import http
from providers.base import Json, Options, Provider, Unsupported
from providers.controls import EVERY_CONTROL
from providers.events import Event
from providers.openai_chat import lm_studio
from providers.openai_chat.ollama import FINGERPRINT, Ollama
from providers.openai_chat.request import body_of, reworded
from providers.openai_chat.translator import ChatTranslator
from providers.openai_routing import stream_routed
from providers.prompt import Request
from providers.rewording import until_accepted


class OpenAIChat(Provider):
    """It never prefills: some servers continue a last assistant message, some echo it, some answer it."""

    name = "openai"
    carried_controls = EVERY_CONTROL

    def stream(self, request: Request) -> AsyncGenerator[Event, None]:
        return stream_routed(request, self.model, self.options, self._ask)

    def _ask(self, request: Request, options: Options) -> AsyncGenerator[Event, None]:
        return until_accepted(self._post, body_of(request, self.model, options), reworded)

    async def _post(self, body: Json) -> AsyncGenerator[Event, None]:
        url = http.address(self.options.base_url, "chat/completions")
        translator = ChatTranslator(
            self.model, starts_in_reasoning=self.options.starts_in_reasoning, has_tools="tools" in body
        )
        ollama = Ollama(self.model, self.options)
        if ollama.is_expected and await ollama.is_there():
            events = ollama.stream(body)
        elif "top_k" in body:  # Chat Completions has no such field, and a server may ignore it
            raise Unsupported("top_k")
        else:
            events = http.post(url, http.bearer(self.options.api_key), body, translator)
        try:
            first = await anext(events, None)
            if translator.fingerprint == self.model:
                lm_studio.found_at.add(self.options.base_url)
            if translator.fingerprint == FINGERPRINT and await ollama.is_there():
                await events.aclose()  # this answer may be to a prompt that was cut
                events = ollama.stream(body)
            elif first is not None:
                yield first
            async for event in events:
                yield event
        finally:
            await events.aclose()

    async def context_tokens(self) -> int | None:
        return await lm_studio.context_tokens(self.model, self.options)

    async def list_models(self) -> list[str]:
        url = http.address(self.options.base_url, "models")
        return await http.model_names(url, http.bearer(self.options.api_key))
