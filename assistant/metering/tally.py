"""What the events of one call say of its tokens, and how far that can be trusted."""

from enum import Enum, auto
from uuid import UUID

from django.db import transaction

from assistant.metering import usage
from plumbing import database
from providers.base import ProviderError, Unreachable
from providers.events import (
    Event,
    Finish,
    Omitted,
    ReasoningDelta,
    TextDelta,
    TokenCount,
    ToolCallDelta,
    Working,
)
from providers.prompt import size_of


class Coverage(Enum):
    """How much of the output the provider's latest count includes."""

    ALL = auto()
    SOME = auto()  # the count came amid the output, and more has followed
    NONE = auto()  # it came ahead of the output


class TokenTally:
    def __init__(self, call: UUID) -> None:
        self.output_bytes = 0
        self._call = call
        self.count: TokenCount | None = None
        self._coverage = Coverage.ALL
        self._outputs = 0
        self._outputs_counted = 0
        self._is_stored = False

    @property
    def output_tokens(self) -> int:
        return max(self.count.output if self.count else 0, usage.estimate(self.output_bytes))

    async def add(self, event: Event) -> None:
        if isinstance(event, TokenCount):
            self.count, self._coverage, self._outputs_counted = event, Coverage.ALL, self._outputs
        elif isinstance(event, Finish):
            if self._coverage is Coverage.SOME:  # what followed the count was only held back by us
                self._coverage = Coverage.ALL
        elif not isinstance(event, Working | Omitted):
            await self._add_output(event)

    async def _add_output(self, event: Event) -> None:
        self._outputs += 1
        self._coverage = Coverage.SOME if self._outputs_counted else Coverage.NONE
        if isinstance(event, TextDelta | ReasoningDelta | ToolCallDelta):
            self.output_bytes += size_of(event.text)
        if self.count and not self._is_stored:
            # Once, so that a stop or a crash leaves only the output to estimate.
            self._is_stored = True
            await database.writes.run_with_retry(usage.count_call, self._call, self.count, exact=False)

    async def close(self, error: Exception | None = None) -> None:
        """Settles the call."""
        if isinstance(error, Unreachable):
            await database.writes.run_with_retry(usage.forget_call, self._call)
        else:
            await database.writes.run_with_retry(self._settle, error)

    @transaction.atomic
    def _settle(self, error: Exception | None) -> None:
        if self.count:
            usage.count_call(self._call, self.count, exact=self._coverage is Coverage.ALL)
        elif isinstance(error, ProviderError) and error.code != "stalled" and not self._outputs:
            usage.count_call(self._call, TokenCount(0, 0), exact=True)  # the provider turned it away
        usage.settle_call(self._call, self.output_bytes)
