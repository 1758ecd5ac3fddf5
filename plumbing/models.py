from django.db import models
from django.db.models.functions import Now


class PeriodicRun(models.Model):
    """When any worker last began a periodic job."""

    name = models.CharField(primary_key=True, max_length=200)
    started_at = models.DateTimeField(db_default=Now())

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name
