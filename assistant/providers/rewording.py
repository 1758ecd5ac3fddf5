"""Asks again without what a server objects to. A rejection comes before any event, and costs nothing."""

from collections.abc import AsyncGenerator, Callable, Collection
from contextlib import aclosing
from typing import Any

from assistant.providers.events import Event
from assistant.providers.failures import Rejected

Json = dict[str, Any]
Post = Callable[[Json], AsyncGenerator[Event, None]]
Reword = Callable[[Json, Collection[str]], Json]


async def until_accepted(post: Post, body: Json, reworded: Reword) -> AsyncGenerator[Event, None]:
    while True:
        try:
            async with aclosing(post(body)) as events:
                async for event in events:
                    yield event
            return
        except Rejected as rejection:
            if (plainer := reworded(body, rejection.parameters)) == body:
                raise
            body = plainer
