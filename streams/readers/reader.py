"""The one reader, behind both the socket and the event stream. It holds a cursor, not a queue."""

from collections.abc import AsyncGenerator
from typing import Any
from uuid import UUID

from plumbing import database
from streams import log
from streams.batch import Batch
from streams.conf import hook
from streams.errors import Gone, NoSuchStream
from streams.models import Status
from streams.readers.hub import Hub


def check_join(user_id: Any, stream: UUID, cursor: int) -> log.State:
    """Raises `NoSuchStream`, `BadCursor` or `Gone` unless this user can read from there."""
    state = log.states([stream]).get(stream) if hook("access")({(user_id, stream)}) else None
    if state is None:
        raise NoSuchStream
    state.check(cursor)
    return state


async def read(
    hub: Hub, user_id: Any, stream: UUID, cursor: int, *, until_pause: bool = False, nudges: bool = False
) -> AsyncGenerator[Batch | log.State, None]:
    """Yields every frame from `cursor` exactly once, and then the final state; or raises why it cannot.

    With `nudges` it yields an empty batch when it is woken with no news.
    """
    with hub.following(stream) as feed:  # before the query, so that no notice falls in between
        feed.advance(await database.reads.run_with_retry(check_join, user_id, stream, cursor))
        while not feed.deleted:
            if cursor < feed.state.length:
                batch = hub.cache.get(stream, cursor) or await hub.load(stream, cursor)
                if batch is None:
                    await database.reads.run_with_retry(check_join, user_id, stream, cursor)
                    raise Gone
                yield batch
                cursor = batch.end
            elif feed.state.ended or (until_pause and feed.state.status == Status.WAITING):
                yield feed.state
                return
            else:
                await feed.changed.wait()
                if nudges and cursor == feed.state.length:
                    yield Batch(cursor, 0, b"")
        raise NoSuchStream
