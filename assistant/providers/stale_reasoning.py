"""Keeps reasoning that a vendor no longer accepts from ending a conversation for good.

A signature is tied to the account and to all that came before it, so a new key, a new system
prompt or a message left out can void it.
"""

import contextlib
from collections.abc import AsyncGenerator, Callable
from dataclasses import replace

from assistant.providers.events import Event
from assistant.providers.failures import Rejected
from assistant.providers.prompt import Request

Ask = Callable[[Request], AsyncGenerator[Event, None]]


async def dropping_stale_reasoning(ask: Ask, request: Request, vendor: str) -> AsyncGenerator[Event, None]:
    """After a rejection, which cost nothing, asks once more without the reasoning."""
    try:
        async with contextlib.aclosing(ask(request)) as events:
            async for event in events:
                yield event
        return
    except Rejected:
        if not _has_reasoning(request, vendor):
            raise
    messages = tuple(replace(message, reasoning=()) for message in request.messages)
    async with contextlib.aclosing(ask(replace(request, messages=messages))) as events:
        async for event in events:
            yield event


def _has_reasoning(request: Request, vendor: str) -> bool:
    return any(vendor in thought.metadata for message in request.messages for thought in message.reasoning)
