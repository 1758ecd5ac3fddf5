"""A stream that waits for a person. It holds no worker, and keeps its place in its lane."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from streams import log
from streams.batch import encode, pack
from streams.bus import bus
from streams.bus.notices import WorkChanged
from streams.conf import hook
from streams.fold import Frame
from streams.log.ending import Ending, end
from streams.log.fencing import lock_session
from streams.models import Status, StreamSession


@dataclass(frozen=True)
class Pause:
    """A producer returns this to wait. The frames, which say for what, commit with the status."""

    frames: Sequence[Frame]


@transaction.atomic
def pause(stream: UUID, frames: Sequence[Frame], *, epoch: int) -> None:
    if (session := lock_session(stream, epoch)) is None:
        return
    if session.stop_requested:
        end(stream, Ending.canceled())
        return
    StreamSession.objects.filter(pk=stream).move_to(
        Status.WAITING, paused_at=Now(), lease_expires_at=None, epoch=F("epoch") + 1
    )
    _append(stream, frames, Status.WAITING)
    hook("on_pause")(stream)


def append_answer(stream: UUID, frames: Sequence[Frame], *, resume: bool) -> None:
    """Adds to a waiting stream's log. The caller has locked its session, and seen that it waits."""
    _append(stream, frames, Status.STREAMING if resume else Status.WAITING)
    if resume:
        StreamSession.objects.filter(pk=stream).move_to(Status.STREAMING, paused_at=None)
        bus.publish_on_commit(WorkChanged())


def _append(stream: UUID, frames: Sequence[Frame], status: Status) -> None:
    log.append(stream, tuple(pack(log.length(stream), map(encode, frames))), status)
