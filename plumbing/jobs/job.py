"""The shape of every table of leased jobs."""

from datetime import datetime

from django.db import models
from django.utils import timezone

PENDING = "pending"


class Job(models.Model):
    """A subclass adds a `status`. Workers take a row while that is `PENDING`, so the work changes it."""

    percent = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    claim = models.UUIDField(null=True, help_text="Names the attempt that may write.")
    attempts = models.PositiveSmallIntegerField(default=0, help_text="Since the last lasting progress.")
    lease_expires_at = models.DateTimeField(null=True, help_text="No worker takes it before this time.")

    class Meta:
        abstract = True

    @property
    def due_at(self) -> datetime | None:
        """When a worker may next take it. A job for later begins with a lease that nobody holds."""
        return self.lease_expires_at

    @due_at.setter
    def due_at(self, time: datetime) -> None:
        self.lease_expires_at = time
