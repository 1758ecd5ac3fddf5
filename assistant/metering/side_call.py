"""A call to a model whose answer is for us, and goes into no log. It is in the user's ledger all the same."""

import contextlib
from collections.abc import Set
from dataclasses import dataclass
from uuid import UUID

from assistant.metering.call import MeteredCall
from assistant.models import Usage
from assistant.offers import Offer
from assistant.providers.events import Event, TextDelta
from assistant.providers.prompt import Request
from streams.text import clean_text


class HeardEnough(Exception):
    pass


@dataclass(frozen=True)
class SideCall:
    purpose: Usage.Purpose
    most_tokens: int  # with room for a model that thinks first
    most_characters: int  # past which we stop listening

    async def ask(self, user: UUID, offer: Offer, request: Request, authors: Set[UUID]) -> str:
        answer = ""

        async def collect(event: Event) -> None:
            nonlocal answer
            answer += event.text if isinstance(event, TextDelta) else ""
            if len(answer) > self.most_characters:
                raise HeardEnough

        with contextlib.suppress(HeardEnough):
            await MeteredCall(user, self._thrifty(offer), request, authors, purpose=self.purpose).run(collect)
        return clean_text(answer)

    def _thrifty(self, offer: Offer) -> Offer:
        options = offer.provider.options
        return offer.with_options(
            reasoning_effort="low"
            if options.reasoning_effort in ("medium", "high")
            else options.reasoning_effort,
            max_output_tokens=min(options.max_output_tokens or self.most_tokens, self.most_tokens),
        )
