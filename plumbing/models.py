import uuid

from django.db import models
from django.db.models.functions import Now
from django.utils import timezone


class PeriodicRun(models.Model):
    """When any worker last began a periodic job."""

    name = models.CharField(primary_key=True, max_length=200)
    started_at = models.DateTimeField(db_default=Now())

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class PendingDecision(models.Model):
    """A decision that this database has made, and that comes after its position in the journal."""

    key = models.UUIDField(unique=True, default=uuid.uuid4)
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=100)
    facts = models.JSONField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Decision {self.key}"


class JournalPosition(models.Model):
    """The one row that names the last entry of the journal that this database has applied."""

    number = models.PositiveBigIntegerField(default=0)
    hash = models.CharField(max_length=64, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Entry {self.number}"
