import asyncio
from collections.abc import Callable
from types import TracebackType

from providers.base import ProviderError
from providers.events import Event, ReasoningDelta, Working

REASONING_FACTOR = 10  # the limit is this many times as long while the provider says that a thought is open
SILENT_SHARE = 0.25  # of the limit. Few people wait out all of it, so a hung call is reported sooner.


class StallLimit:
    """Fails its block when the provider has been silent too long. It sets no timer for each token."""

    def __init__(self, seconds: float, on_silence: Callable[[float], None]) -> None:
        self._usual_seconds = self._seconds = seconds
        self._on_silence: Callable[[float], None] | None = on_silence
        self._loop = asyncio.get_running_loop()
        self._timeout = asyncio.timeout(None)
        self._silent_since: float | None = None

    def listen(self) -> None:
        self._silent_since = self._loop.time()

    def heard(self, event: Event) -> None:
        """Stops the clock: time that we spend waiting for the database is not the provider's."""
        self._silent_since = None
        if not isinstance(event, ReasoningDelta):  # a piece of a summary leaves the thought as it was
            is_reasoning = isinstance(event, Working) and event.is_reasoning
            self._seconds = self._usual_seconds * (REASONING_FACTOR if is_reasoning else 1)

    async def __aenter__(self) -> "StallLimit":
        await self._timeout.__aenter__()
        self.listen()
        self._check()
        return self

    async def __aexit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self._timer.cancel()
        try:
            await self._timeout.__aexit__(kind, error, traceback)
        except TimeoutError:
            raise ProviderError("stalled", f"The model sent nothing for {self._seconds:g} seconds.") from None

    def _check(self) -> None:
        now = self._loop.time()
        since = now if self._silent_since is None else self._silent_since
        if self._on_silence and since + SILENT_SHARE * self._seconds <= now:
            self._on_silence(SILENT_SHARE * self._seconds)
            self._on_silence = None
        deadline = since + (SILENT_SHARE if self._on_silence else 1) * self._seconds
        if deadline <= now:
            self._timeout.reschedule(now)
        else:
            soon = now + SILENT_SHARE * self._usual_seconds  # the thought may end, and the limit shrink
            self._timer: asyncio.TimerHandle = self._loop.call_at(min(deadline, soon), self._check)
