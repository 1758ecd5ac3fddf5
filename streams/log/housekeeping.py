"""What becomes of a log after its end: it is merged and compressed, and later pruned."""

from collections.abc import Callable
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.db.models.functions import Now

from plumbing.database import taking_turns
from streams import log
from streams.batch import pack
from streams.conf import options
from streams.models import FrameBatch, SessionQuerySet, StreamSession

Log = StreamSession.Log
SESSIONS_PER_RUN = 5000


def compact_logs() -> None:
    _each(StreamSession.objects.filter(log=Log.RAW, ended_at__isnull=False), Log.COMPACT, _compacted)


def prune_logs() -> None:
    cutoff = Now() - timedelta(hours=options().keep_frames_hours)
    expired = StreamSession.objects.filter(log__in=[Log.RAW, Log.COMPACT], ended_at__lt=cutoff)
    _each(expired, Log.PRUNED, lambda _: [])


def prune_log(stream: UUID) -> None:
    """Ahead of its time, for a stream that has ended. Readers then get the stored message."""
    _each(StreamSession.objects.filter(pk=stream, ended_at__isnull=False), Log.PRUNED, lambda _: [])


def _compacted(stream: UUID) -> list[FrameBatch]:
    frames = (frame for batch in log.read_all(stream) for frame in batch.split())
    return [FrameBatch.holding(stream, batch, compress=True) for batch in pack(0, frames)]


def _each(sessions: SessionQuerySet, becomes: str, new_rows: Callable[[UUID], list[FrameBatch]]) -> None:
    """One short transaction a log, so that live streams keep flowing. Of two workers, one wins."""
    for stream in taking_turns(sessions[:SESSIONS_PER_RUN].ids()):
        rows = new_rows(stream)
        with transaction.atomic():
            if sessions.filter(pk=stream).update(log=becomes):
                FrameBatch.objects.filter(session_id=stream).delete()
                FrameBatch.objects.bulk_create(rows)
