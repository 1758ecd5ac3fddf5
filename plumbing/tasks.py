import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from typing import Any

import structlog

from plumbing.errors import Unavailable

logger = structlog.get_logger(__name__)


@contextlib.asynccontextmanager
async def running(*coroutines: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Runs them beside the block, and cancels them at its end. One that fails ends the block."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(coroutine) for coroutine in coroutines]
        try:
            yield
        finally:
            # More than once if need be: redis-py can swallow a cancellation.
            while unfinished := [task for task in tasks if task.cancel()]:
                await asyncio.wait(unfinished, timeout=0.1)


async def wait(event: asyncio.Event, seconds: float) -> None:
    """Waits for the event, but no longer than `seconds`, and clears it."""
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    event.clear()


async def repeat(
    step: Callable[[], Awaitable[object]], seconds: float, wake: asyncio.Event | None = None
) -> None:
    """Runs `step` for ever, `seconds` apart or when woken, whatever it raises."""
    wake = wake or asyncio.Event()
    while True:
        try:
            await step()
        except Unavailable:
            pass  # the next round tries again
        except Exception:
            logger.exception("background_step_failed")
        await wait(wake, seconds)
