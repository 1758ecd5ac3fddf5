from collections.abc import AsyncGenerator
from contextlib import aclosing

from assistant.providers import http
from assistant.providers.base import Provider
from assistant.providers.events import Event
from assistant.providers.failures import Rejected
from assistant.providers.openai_chat.request import body_for, reworded
from assistant.providers.openai_chat.translator import ChatTranslator
from assistant.providers.prompt import Request


class OpenAIChat(Provider):
    """It never prefills: some servers continue a last assistant message, some echo it, some answer it."""

    name = "openai"

    async def stream(self, request: Request) -> AsyncGenerator[Event, None]:
        url = http.address(self.options.base_url, "chat/completions")
        headers = http.bearer(self.options.api_key)
        body = body_for(request, self.model, self.options)
        while True:
            translator = ChatTranslator(
                self.model,
                starts_in_reasoning=self.options.starts_in_reasoning,
                has_tools="tools" in body,
            )
            try:
                async with aclosing(http.post(url, headers, body, translator)) as events:
                    async for event in events:
                        yield event
                return
            except Rejected as rejection:  # comes before any event, and costs nothing
                if (plainer := reworded(body, rejection.parameters)) == body:
                    raise
                body = plainer

    async def list_models(self) -> list[str]:
        url = http.address(self.options.base_url, "models")
        return await http.model_names(url, http.bearer(self.options.api_key))
