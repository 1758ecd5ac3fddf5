import uuid

from django.conf import settings
from django.db import models
from django.utils import timezone

from conversations.models import Message


class Usage(models.Model):
    """One call to a provider, written before it is made. It belongs to the user, and outlives the reply."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    reply = models.ForeignKey(Message, models.SET_NULL, null=True, blank=True, related_name="calls")
    provider = models.CharField(max_length=50)
    model = models.CharField(max_length=500)
    host = models.CharField(
        max_length=300, blank=True, help_text="Who got the prompt; empty for this server."
    )
    input_tokens = models.PositiveBigIntegerField()
    output_tokens = models.PositiveBigIntegerField(
        null=True, blank=True, help_text="Empty until it is known."
    )
    estimated = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Call {self.pk}"


class Disclosure(models.Model):
    """Another member's call carried this user's words to a provider. Their export has to say so."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    call = models.UUIDField(help_text="No key, since this must outlast the erasure of whoever asked.")
    provider = models.CharField(max_length=50)
    model = models.CharField(max_length=500)
    host = models.CharField(max_length=300, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(name="one_disclosure_per_call", fields=["call", "user"])]

    def __str__(self) -> str:
        return f"Disclosure {self.pk}"
