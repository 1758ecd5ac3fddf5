"""How a provider has fared lately."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib import admin
from django.db.models import Count, Min
from django.http import HttpRequest
from django.utils import timezone

from assistant.models import Endpoint, ProviderFailure, Usage

RECENT = timedelta(hours=24)
SHOWN_FAILURES = 10


@dataclass(frozen=True)
class Health:
    calls_under_way: int
    oldest_call: datetime | None
    recent_count: int
    latest: list[ProviderFailure]


def of(endpoint: Endpoint | None, provider_name: str) -> Health:
    """`endpoint` is None for the model from the settings."""
    failures = ProviderFailure.objects.filter(endpoint=endpoint).order_by("-created_at")
    running = Usage.objects.filter(cost=None, provider=provider_name)
    under_way = running.aggregate(count=Count("pk"), oldest=Min("created_at"))
    recent = failures.filter(created_at__gte=timezone.now() - RECENT)
    return Health(under_way["count"], under_way["oldest"], recent.count(), list(failures[:SHOWN_FAILURES]))


@admin.register(ProviderFailure)
class FailureAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ("created_at", "provider", "model", "code", "cause")
    list_display_links = None
    list_filter = ("provider", "code")
    ordering = ("-created_at",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: ProviderFailure | None = None) -> bool:
        return False
