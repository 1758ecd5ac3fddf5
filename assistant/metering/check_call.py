"""A call that only finds out whether a provider takes a request, and how much of it the provider reads."""

from collections.abc import Set
from uuid import UUID

from assistant.catalog.available import AvailableModel
from assistant.metering.call import MeteredCall
from assistant.models import Usage
from providers.base import ProviderError
from providers.events import Event
from providers.failures import Rejected
from providers.prompt import Request

ANSWER_TOKENS = 16  # OpenAI takes no lower limit


class CheckCall(MeteredCall):
    def __init__(self, user: UUID, model: AvailableModel, request: Request, authors: Set[UUID]) -> None:
        brief = model.with_options(max_output_tokens=ANSWER_TOKENS)
        super().__init__(user, brief, request, authors, purpose=Usage.Purpose.TEST)

    async def input_tokens(self) -> int | None:
        """Makes the call."""
        await self.run(_ignore)
        return self.count.input if self.count else None

    async def _report(self, error: ProviderError) -> None:
        if not isinstance(error, Rejected):  # that is an answer to the check, and no failure
            await super()._report(error)


async def _ignore(event: Event) -> None:
    pass
