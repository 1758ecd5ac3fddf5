"""A call to a model whose answer is for us, and goes into no log. It still counts as the user's usage."""

import contextlib
from collections.abc import Set
from dataclasses import dataclass
from uuid import UUID

from assistant.catalog.available import AvailableModel
from assistant.metering.call import MeteredCall
from assistant.models import Usage
from plumbing.text import clean_text
from providers.events import Event, TextDelta
from providers.prompt import Request


class HeardEnough(Exception):
    pass


@dataclass(frozen=True)
class SideCall:
    purpose: Usage.Purpose
    most_tokens: int  # with room for a model that thinks first
    most_characters: int  # past which we stop listening

    async def ask(self, user: UUID, model: AvailableModel, request: Request, authors: Set[UUID]) -> str:
        answer = ""

        async def collect(event: Event) -> None:
            nonlocal answer
            answer += event.text if isinstance(event, TextDelta) else ""
            if len(answer) > self.most_characters:
                raise HeardEnough

        with contextlib.suppress(HeardEnough):
            await MeteredCall(user, self._thrifty(model), request, authors, purpose=self.purpose).run(collect)
        return clean_text(answer)

    def _thrifty(self, model: AvailableModel) -> AvailableModel:
        options = model.provider.options
        return model.with_options(
            reasoning_effort="low"
            if options.reasoning_effort in ("medium", "high")
            else options.reasoning_effort,
            max_output_tokens=min(options.max_output_tokens or self.most_tokens, self.most_tokens),
        )
