from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.db import models
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from assistant import catalog
from assistant.admin import health, trial
from assistant.admin.audience import AudienceForm, audience
from assistant.catalog.available import default_row, from_row
from assistant.models import ChatModel
from conversations.models import model_key

PRICES = ("input_price", "output_price")
ABOUT_PRICES = "Users who have a budget are offered only models that have prices, or are marked as free."
FROM_SETTINGS = "From the settings"


def current_models() -> QuerySet[ChatModel]:
    """Without those that STEADYCHAT_MODEL named earlier. They keep their prices, in case it does again."""
    return ChatModel.objects.filter(Q(endpoint__isnull=False) | Q(pk=model_key(settings.MODEL)))


def store_configured_model() -> None:
    """Gives the model from the settings a page, on which it can get a price like any other."""
    ChatModel.objects.bulk_create([default_row(settings.MODEL)], ignore_conflicts=True)


def warn_of_unpriced(request: HttpRequest) -> None:
    if names := catalog.unpriced():
        messages.warning(
            request,
            f"Users who have a budget are not offered these models: {', '.join(names)}. "
            "Under Models, enter their prices or mark them as free.",
        )


@permission_required("assistant.change_chatmodel", raise_exception=True)
@require_POST
def test_model(request: HttpRequest, pk: UUID) -> HttpResponse:
    trial.try_models(request, [get_object_or_404(current_models(), pk=pk)])
    return redirect("admin:assistant_chatmodel_change", pk)


@admin.register(ChatModel)
class ChatModelAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    form = AudienceForm
    list_display = ("name", "provider", "enabled", "free", *PRICES, "offered_to")
    list_editable = ("enabled", "free", *PRICES)
    search_fields = ("name", "label", "endpoint__name")
    ordering = ("endpoint__name", "name")
    formfield_overrides = {models.ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}
    fieldsets = (
        (
            "Prices",
            {
                "fields": ("free", *PRICES, "cache_read_price", "cache_write_price"),
                "description": ABOUT_PRICES,
            },
        ),
        ("Limits", {"fields": ("context_tokens", "max_output_tokens")}),
        ("Abilities", {"fields": ("sees_images", "calls_tools", "prefill", "starts_in_reasoning")}),
        (
            "Defaults",
            {
                "fields": ("temperature", "reasoning_effort"),
                "description": "Empty leaves it to the provider.",
            },
        ),
        ("Who may use it", {"fields": ("for_everyone", "groups")}),
    )

    class Media:
        css = {"all": ("assistant/admin.css",)}

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(test_model)
        return [path("<uuid:pk>/test/", view, name="assistant_chatmodel_test"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ChatModel]:
        return current_models().select_related("endpoint").prefetch_related("groups").order_by(*self.ordering)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if self.has_view_permission(request):
            store_configured_model()
        return super().changelist_view(request, extra_context)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        if (model := kwargs.get("obj")) and not model.endpoint:
            context["health"] = health.of(None, from_row(model).provider_name)
        return super().render_change_form(request, context, *args, **kwargs)

    def get_fieldsets(self, request: HttpRequest, obj: ChatModel | None = None) -> Any:
        names = {"fields": ("provider" if obj else "endpoint", "name", "label", "enabled")}
        return ((None, names), *super().get_fieldsets(request, obj))

    def get_readonly_fields(self, request: HttpRequest, obj: ChatModel | None = None) -> tuple[str, ...]:
        """Conversations that picked a model must not find it moved to another provider."""
        if obj is None:
            return ()
        return ("provider",) if obj.endpoint else ("provider", "name")

    def has_delete_permission(self, request: HttpRequest, obj: ChatModel | None = None) -> bool:
        """The model from the settings would come back, enabled and for everyone."""
        return super().has_delete_permission(request, obj) and not (obj and obj.endpoint is None)

    @admin.display(ordering="endpoint__name")
    def provider(self, model: ChatModel) -> str:
        return str(model.endpoint or FROM_SETTINGS)

    @admin.display(description="Who may use it")
    def offered_to(self, model: ChatModel) -> str:
        is_unpriced = from_row(model).prices is None
        return (
            f"{audience(model)}, except users with a budget (it has no price)"
            if is_unpriced
            else audience(model)
        )
