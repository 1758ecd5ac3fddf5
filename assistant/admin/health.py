"""How a provider has fared lately."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib import admin
from django.db.models import Count, Min
from django.http import HttpRequest
from django.utils import timezone
from django.utils.html import format_html

from assistant.admin.advice import for_administrator
from assistant.models import Endpoint, ProviderFailure, Usage

RECENT = timedelta(hours=24)
SHOWN_FAILURES = 10


@dataclass(frozen=True)
class Health:
    calls_under_way: int
    oldest_call: datetime | None
    recent_count: int
    latest: list[tuple[ProviderFailure, str]]  # each with its explanation


def of(endpoint: Endpoint | None, provider_name: str) -> Health:
    """`endpoint` is None for the model from the settings."""
    failures = ProviderFailure.objects.filter(endpoint=endpoint).order_by("-created_at")
    running = Usage.objects.filter(cost=None, provider=provider_name)
    under_way = running.aggregate(count=Count("pk"), oldest=Min("created_at"))
    recent = failures.filter(created_at__gte=timezone.now() - RECENT)
    latest = [(each, for_administrator(each.code, each.cause)) for each in failures[:SHOWN_FAILURES]]
    return Health(under_way["count"], under_way["oldest"], recent.count(), latest)


@admin.register(ProviderFailure)
class FailureAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ("created_at", "model_at_provider", "explanation")
    list_display_links = None
    search_fields = ("provider", "model", "code")
    search_help_text = "By provider, model or code."
    ordering = ("-created_at",)
    actions = None

    @admin.display(description="model", ordering="model")
    def model_at_provider(self, failure: ProviderFailure) -> str:
        return f"{failure.model} ({failure.provider})"

    @admin.display(description="cause", ordering="code")
    def explanation(self, failure: ProviderFailure) -> str:
        return format_html("<code>{}</code> {}", failure.code, for_administrator(failure.code, failure.cause))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: ProviderFailure | None = None) -> bool:
        return False
