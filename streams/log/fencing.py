"""The fence: only the worker that has a session's current epoch may write for it."""

from uuid import UUID

from streams.conf import hook
from streams.models import StreamSession


def lock_session(stream: UUID, epoch: int | None = None) -> StreamSession | None:
    """Takes the project's locks first. None if it is gone, has ended, or has moved on from `epoch`."""
    hook("lock_owner")(stream)
    session = StreamSession.objects.filter(pk=stream).unfinished().locked().first()
    return session if session and epoch in (None, session.epoch) else None
