"""Asks again without what a server objects to. A rejection comes before any event, and costs nothing."""

from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import aclosing
from typing import TypeVar

from providers.events import Event
from providers.failures import Rejected

Wording = TypeVar("Wording")


async def until_accepted(
    ask: Callable[[Wording], AsyncGenerator[Event, None]],
    wording: Wording,
    reworded: Callable[[Wording, Collection[str]], Wording],
) -> AsyncGenerator[Event, None]:
    """`reworded` is told which parameters were rejected. When it has nothing new, the rejection stands."""
    tried = []  # a gateway's upstreams can take turns to demand a field and to refuse it
    while True:
        try:
            async with aclosing(ask(wording)) as events:
                async for event in events:
                    yield event
            return
        except Rejected as rejection:
            tried.append(wording)
            wording = reworded(wording, rejection.parameters)
            if wording in tried:
                raise
