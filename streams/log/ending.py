"""The one way in which a stream ends."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

import structlog
from django.db import transaction
from django.db.models import F
from django.db.models.functions import Now

from plumbing import database
from plumbing.errors import DomainError, InternalError
from streams import limits, log, metrics
from streams.batch import Batch, encode, pack
from streams.bus import bus
from streams.bus.notices import WorkChanged
from streams.conf import hook
from streams.fold import Fold, Frame
from streams.log.fencing import lock_session
from streams.models import Status, StreamSession

logger = structlog.get_logger(__name__)

INTERRUPTED = "The reply ended before this call had a result."


@dataclass(frozen=True)
class Ending:
    status: Status
    frame: Frame
    error: dict[str, str] | None = None

    @classmethod
    def complete(cls, finish: Frame) -> "Ending":
        return cls(Status.COMPLETE, finish | {"type": "finish"})

    @classmethod
    def canceled(cls) -> "Ending":
        return cls(Status.CANCELED, {"type": "abort"})

    @classmethod
    def failed(cls, error: DomainError) -> "Ending":
        return cls(Status.FAILED, {"type": "error", "errorText": error.message}, error.as_json())


def end(stream: UUID, ending: Ending, *, epoch: int | None = None) -> bool:
    """Fences the stream and its children, and stores its last frames, its status and its message together.

    Returns False if it had ended already, or has moved on from `epoch`.
    """
    fold = log.fold(stream)  # the bulk of it, before we lock anything
    mebibytes = len(repr(fold.parts)) // limits.MIB
    with transaction.atomic():
        database.allow_idling(mebibytes)  # or on a busy machine every try at a huge message might be cut off
        if (session := lock_session(stream, epoch)) is None:
            return False
        seq = log.fold(stream, onto=fold).cursor
        for child in session.children.unfinished().order_by("pk").ids():
            end(child, Ending.canceled())
        closing = _close(stream, fold)
        ending, metadata = _settle(session, ending, fold)
        last = [{"type": "message-metadata", "messageMetadata": metadata}] if metadata else []
        batches = tuple(pack(seq, map(encode, [*closing, *last, ending.frame])))
        fold.extend([frame for batch in batches for frame in batch.frames()][len(closing) :])  # as stored
        _append_last(stream, ending, batches)
        _store(stream, parts=fold.parts, metadata=fold.metadata)
    metrics.ENDINGS.labels(ending.status.value).inc()
    cause = {"code": ending.error["code"]} if ending.error else {}
    logger.info("stream_ended", stream=str(stream), status=ending.status.value, frames=fold.cursor, **cause)
    return True


@transaction.atomic
def end_without_hooks(stream: UUID, epoch: int) -> None:
    """The last resort when `end` itself fails. What was shown is kept, and the lane is freed.

    It calls no hook, since one may be what failed. So its children are only asked to stop.
    """
    if session := StreamSession.objects.filter(pk=stream, epoch=epoch).locked().first():
        ending = Ending.failed(InternalError())
        session.children.unfinished().update(stop_requested=True)
        frames = [*_store_what_was_shown(stream), ending.frame]
        _append_last(stream, ending, tuple(pack(log.length(stream), map(encode, frames))))


def _store_what_was_shown(stream: UUID) -> list[Frame]:
    """Only the text, if the fold is what fails. Returns the frames that close the stored parts."""
    for store in (_store_fold, _store_text):
        try:
            with transaction.atomic():
                return store(stream)
        except database.OUTAGES:
            raise
        except Exception:
            logger.exception("message_not_stored", stream=str(stream))
    return []


def _store_fold(stream: UUID) -> list[Frame]:
    fold = log.fold(stream)
    fold.extend(closing := fold.closing_frames(INTERRUPTED))
    _store(stream, parts=fold.parts, metadata=fold.metadata)
    return closing


def _store_text(stream: UUID) -> list[Frame]:
    frames = (frame for batch in log.read_all(stream) for frame in batch.frames())
    text = "".join(frame["delta"] for frame in frames if frame["type"] == "text-delta")
    _store(stream, parts=[{"type": "text", "text": text, "state": "done"}])
    return []


def _store(stream: UUID, **fields: Any) -> None:
    messages = StreamSession._meta.get_field("message").related_model._base_manager
    messages.filter(pk=stream).update(**fields)


def _close(stream: UUID, fold: Fold) -> list[Frame]:
    """The frames that leave nothing open. They are folded too."""
    try:
        with transaction.atomic():
            theirs = list(hook("on_close")(stream, fold.parts) or ())
    except database.OUTAGES:
        raise
    except Exception:
        logger.exception("close_hook_failed", stream=str(stream))
        theirs = []
    fold.extend(theirs)
    fold.extend(ours := fold.closing_frames(INTERRUPTED))
    return theirs + ours


def _settle(session: StreamSession, ending: Ending, fold: Fold) -> tuple[Ending, dict[str, Any] | None]:
    session.status = ending.status
    try:
        with transaction.atomic():
            return ending, hook("on_end")(session, fold.parts)
    except database.OUTAGES:
        raise
    except Exception:
        logger.exception("end_hook_failed", stream=str(session.pk))
        return Ending.failed(InternalError()), None


def _append_last(stream: UUID, ending: Ending, batches: tuple[Batch, ...]) -> None:
    log.append(stream, batches, ending.status)
    StreamSession.objects.filter(pk=stream).move_to(
        ending.status,
        error=ending.error,
        epoch=F("epoch") + 1,
        lease_expires_at=None,
        paused_at=None,
        ended_at=Now(),
        final_length=batches[-1].end,
    )
    bus.publish_on_commit(WorkChanged())
