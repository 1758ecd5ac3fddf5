import asyncio
from collections.abc import Callable
from types import TracebackType

from providers.base import ProviderError

SILENT_SHARE = 0.25  # of the limit. Few people wait out all of it, so a hung call is reported sooner.


class StallLimit:
    """Fails its block when the provider has been silent too long. It sets no timer for each token."""

    def __init__(self, seconds: float, on_silence: Callable[[float], None]) -> None:
        self._seconds = seconds
        self._on_silence: Callable[[float], None] | None = on_silence
        self._loop = asyncio.get_running_loop()
        self._timeout = asyncio.timeout(None)
        self._silent_since: float | None = None

    def listen(self) -> None:
        self._silent_since = self._loop.time()

    def heard(self) -> None:
        """Stops the clock: time that we spend waiting for the database is not the provider's."""
        self._silent_since = None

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
        since = self._silent_since or now
        if self._on_silence and since + SILENT_SHARE * self._seconds <= now:
            self._on_silence(SILENT_SHARE * self._seconds)
            self._on_silence = None
        deadline = since + (SILENT_SHARE if self._on_silence else 1) * self._seconds
        if deadline <= now:
            self._timeout.reschedule(now)
        else:
            self._timer: asyncio.TimerHandle = self._loop.call_at(deadline, self._check)
