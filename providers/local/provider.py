"""The provider that answers with a model on this machine."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import PurePath

from providers.base import Provider, ShowProgress, require_carried
from providers.controls import EVERY_CONTROL
from providers.events import Event, Working
from providers.local.host import host_for
from providers.prompt import Request


class LocalProvider(Provider):
    """`model` is a Hugging Face repository or a folder."""

    name = "local"
    can_prefill = True
    carried_controls = EVERY_CONTROL - {"tool_choice", "response_format"}
    prompt_tokens = 3072  # the engine's window, less its room for an answer

    @property
    def label(self) -> str:
        return PurePath(self.model).name

    async def prepare(self, show_progress: ShowProgress) -> None:
        async with aclosing(host_for(self.model).preparation()) as steps:
            async for step in steps:
                await show_progress(step.label, step.fraction)

    async def stream(self, request: Request) -> AsyncGenerator[Event, None]:
        require_carried(request, self.carried_controls)
        host = host_for(self.model)
        # There is nothing to wait for unless the engine has died since `prepare`.
        async with aclosing(host.preparation()) as steps:
            async for _ in steps:
                yield Working()
        async with aclosing(host.generate(request)) as events:
            async for event in events:
                yield event
