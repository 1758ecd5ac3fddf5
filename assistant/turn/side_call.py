"""A call to a model whose answer is for us, and goes into no log. It is in the user's ledger all the same."""

import contextlib
import uuid
from collections.abc import Set
from dataclasses import dataclass, replace
from uuid import UUID

from django.conf import settings

from assistant import usage
from assistant.catalog import Offer
from assistant.models import Usage
from assistant.providers.base import Provider
from assistant.providers.events import Finish, ReasoningDelta, TextDelta, TokenCount
from assistant.providers.prompt import Request, size_of
from assistant.turn.retries import Dropped
from assistant.turn.stall import StallLimit
from assistant.turn.token_tally import TokenTally
from streams import database
from streams.errors import StreamError
from streams.text import clean_text


@dataclass(frozen=True)
class SideCall:
    purpose: Usage.Purpose
    most_tokens: int  # with room for a model that thinks first
    most_characters: int  # past which we stop listening

    async def ask(self, user: UUID, offer: Offer, request: Request, authors: Set[UUID]) -> str:
        call, answer, size, failure = uuid.uuid4(), "", 0, None
        await database.writes.run(usage.open_call, call, user, offer, request, authors, purpose=self.purpose)
        tally, stream, is_whole = TokenTally(call), self._thrifty(offer.provider).stream(request), False
        try:
            async with StallLimit(settings.STALL_SECONDS) as stall, contextlib.aclosing(stream):
                async for event in stream:
                    await tally.add(event)
                    if not isinstance(event, TokenCount):
                        stall.listen()
                    size += size_of(event.text) if isinstance(event, TextDelta | ReasoningDelta) else 0
                    answer += event.text if isinstance(event, TextDelta) else ""
                    if is_whole := isinstance(event, Finish) or len(answer) > self.most_characters:
                        break
        except StreamError as error:
            failure = error
            raise
        finally:
            await tally.close(failure)
            await database.writes.run(usage.settle_call, call, size)
        if not is_whole:
            raise Dropped
        return clean_text(answer)

    def _thrifty(self, provider: Provider) -> Provider:
        effort = provider.options.reasoning_effort
        options = replace(
            provider.options,
            reasoning_effort="low" if effort in ("medium", "high") else effort,
            max_output_tokens=min(provider.options.max_output_tokens or self.most_tokens, self.most_tokens),
        )
        return type(provider)(provider.model, options)
