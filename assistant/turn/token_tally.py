"""What the events of one call say of its tokens, and how far that can be trusted."""

from uuid import UUID

from assistant import usage
from assistant.providers.base import ProviderError, Unreachable
from assistant.providers.events import Event, Finish, Omitted, TokenCount, Working
from streams import database


class TokenTally:
    def __init__(self, call: UUID) -> None:
        self._call = call
        self._count: TokenCount | None = None
        self._has_output = False
        self._counts_output = False  # the count came after some output, and not only ahead of it
        self._is_outrun = False  # output has come since the count
        self._is_stored = False
        self._finished = False

    async def add(self, event: Event) -> None:
        if isinstance(event, TokenCount):
            self._count, self._counts_output, self._is_outrun = event, self._has_output, False
        elif isinstance(event, Finish):
            self._finished = True
        elif not isinstance(event, Working | Omitted):
            self._has_output = self._is_outrun = True
            if self._count and not self._is_stored:
                # Once, so that a stop or a crash leaves only the output to estimate.
                self._is_stored = True
                await database.writes.insist(usage.count_call, self._call, self._count, exact=False)

    async def close(self, error: Exception | None = None) -> None:
        turned_away = isinstance(error, ProviderError) and error.code != "stalled" and not self._has_output
        if isinstance(error, Unreachable):
            await database.writes.insist(usage.forget_call, self._call)
        elif self._count:
            exact = not self._is_outrun or (self._finished and self._counts_output)
            await database.writes.insist(usage.count_call, self._call, self._count, exact=exact)
        elif turned_away:
            await database.writes.insist(usage.count_call, self._call, TokenCount(0, 0), exact=True)
