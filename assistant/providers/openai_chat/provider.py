from collections.abc import AsyncGenerator
from contextlib import aclosing

from msgspec import Struct

from assistant.providers import http
from assistant.providers.base import Provider
from assistant.providers.events import Event
from assistant.providers.failures import Rejected
from assistant.providers.openai_chat.request import body_for, reworded
from assistant.providers.openai_chat.translator import ChatTranslator
from assistant.providers.prompt import Request


class Model(Struct):
    id: str


class Models(Struct):
    data: list[Model] | None  # null from an Ollama that has none yet


class OpenAIChat(Provider):
    """It never prefills: some servers continue a last assistant message, some echo it, some answer it."""

    name = "openai"

    async def stream(self, request: Request) -> AsyncGenerator[Event, None]:
        url = http.address(self.options.base_url, "chat/completions")
        body = body_for(request, self.model, self.options)
        while True:
            translator = ChatTranslator(
                self.model,
                starts_in_reasoning=self.options.starts_in_reasoning,
                has_tools="tools" in body,
            )
            try:
                async with aclosing(http.post(url, self._headers, body, translator)) as events:
                    async for event in events:
                        yield event
                return
            except Rejected as rejection:  # comes before any event, and costs nothing
                if (plainer := reworded(body, rejection.parameters)) == body:
                    raise
                body = plainer

    async def list_models(self) -> list[str]:
        listing = await http.get(http.address(self.options.base_url, "models"), self._headers, Models)
        return sorted({model.id for model in listing.data or ()})

    @property
    def _headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.options.api_key}"} if self.options.api_key else {}
