import zlib
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import models
from django.db.models import F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce, Now

from streams.batch import Batch


class Status(models.TextChoices):
    QUEUED = "queued"
    STREAMING = "streaming"
    WAITING = "waiting"
    COMPLETE = "complete"
    CANCELED = "canceled"
    FAILED = "failed"


ENDINGS = (Status.COMPLETE, Status.CANCELED, Status.FAILED)

# What each status can become. Every change of status goes through `move_to`, which holds to this.
TRANSITIONS = {
    Status.QUEUED: (Status.STREAMING, *ENDINGS),  # a worker claims it, or it is ended unclaimed
    Status.STREAMING: (Status.STREAMING, Status.WAITING, *ENDINGS),  # the first of these is a takeover
    Status.WAITING: (Status.STREAMING, *ENDINGS),  # its approvals are answered, or it is ended unanswered
}
UNFINISHED = tuple(TRANSITIONS)


class SessionQuerySet(models.QuerySet["StreamSession"]):
    def unfinished(self) -> "SessionQuerySet":
        return self.filter(ended_at=None)

    def unheld(self) -> "SessionQuerySet":
        return self.filter(Q(lease_expires_at=None) | Q(lease_expires_at__lte=Now()))

    def move_to(self, status: Status, **fields: Any) -> int:
        """Changes those of the sessions that may take this status, and returns their number."""
        sources = [source for source, targets in TRANSITIONS.items() if status in targets]
        return self.filter(status__in=sources).update(status=status, **fields)

    def ids(self) -> list[UUID]:
        return list(self.values_list("pk", flat=True))

    def locked(self, *, skip_locked: bool = False) -> "SessionQuerySet":
        """Everyone locks sessions in id order, so no two transactions wait for each other."""
        return self.select_for_update(no_key=True, skip_locked=skip_locked, of=["self"]).order_by("pk")

    def with_length(self) -> "SessionQuerySet":
        """Adds `length`: how many frames are committed, whether or not they are still kept."""
        rows = FrameBatch.objects.filter(session=OuterRef("pk")).order_by("-first_seq")
        last_end = Subquery(rows.values(end=F("first_seq") + F("count"))[:1])
        return self.annotate(length=Coalesce("final_length", last_end, 0))


class StreamSession(models.Model):
    """The one home of a stream's status. It shares its id with the message that it produces."""

    class Log(models.TextChoices):
        RAW = "raw"
        COMPACT = "compact"
        PRUNED = "pruned"

    message = models.OneToOneField(
        settings.STREAMS["message_model"], models.CASCADE, primary_key=True, related_name="session"
    )
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    parent = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, db_index=False, related_name="children"
    )
    lane = models.CharField(max_length=64, help_text="Sessions in one lane run one at a time, in order.")
    status = models.CharField(max_length=9, choices=Status, default=Status.QUEUED)
    error = models.JSONField(null=True, blank=True)

    epoch = models.PositiveIntegerField(default=0, help_text="Raised by every claim and by the ending.")
    lease_expires_at = models.DateTimeField(null=True, blank=True)
    lost_leases = models.PositiveSmallIntegerField(default=0)
    seconds_run = models.FloatField(default=0)
    stop_requested = models.BooleanField(default=False)

    created_at = models.DateTimeField(db_default=Now())
    started_at = models.DateTimeField(null=True, blank=True)
    paused_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    final_length = models.PositiveIntegerField(null=True, blank=True)
    log = models.CharField(max_length=7, choices=Log, default=Log.RAW)

    objects = SessionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="one_started_session_per_lane",
                fields=["lane"],
                condition=Q(started_at__isnull=False, ended_at=None),
            ),
            models.CheckConstraint(
                name="ended_if_and_only_if_final",
                condition=Q(status__in=UNFINISHED, ended_at=None)
                | (~Q(status__in=UNFINISHED) & Q(ended_at__isnull=False)),
            ),
        ]
        indexes = [
            models.Index(
                name="unfinished_by_lane", fields=["lane", "created_at"], condition=Q(ended_at=None)
            ),
            models.Index(name="unfinished_by_user", fields=["user"], condition=Q(ended_at=None)),
            # Partial, or SQLite would go through it to find those without a parent, which is nearly all.
            models.Index(name="children_of_session", fields=["parent"], condition=Q(parent__isnull=False)),
            models.Index(name="logs_by_age", fields=["log", "ended_at"]),
        ]

    def __str__(self) -> str:
        return f"{self.pk} ({self.status})"


class FrameBatch(models.Model):
    """A run of frames. Rows are appended, and after the end merged, but a frame never changes."""

    pk = models.CompositePrimaryKey("session_id", "first_seq")
    session = models.ForeignKey(StreamSession, models.CASCADE, db_index=False, related_name="batches")
    first_seq = models.PositiveIntegerField()
    count = models.PositiveIntegerField()
    size = models.PositiveIntegerField(help_text="Bytes before compression.")
    compressed = models.BooleanField(default=False)
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.session_id} from {self.first_seq}"

    @classmethod
    def holding(cls, stream: UUID, batch: Batch, *, compress: bool = False) -> "FrameBatch":
        return cls(
            session_id=stream,
            first_seq=batch.seq,
            count=batch.count,
            size=len(batch.lines),
            compressed=compress,
            data=zlib.compress(batch.lines) if compress else batch.lines,
        )

    def unpack(self) -> Batch:
        lines = zlib.decompress(self.data) if self.compressed else bytes(self.data)
        return Batch(self.first_seq, self.count, lines)
