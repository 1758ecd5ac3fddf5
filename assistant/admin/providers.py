from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_post_parameters

from assistant.admin import provider_actions
from assistant.admin.provider_form import ProviderForm
from assistant.models import Endpoint

DESTINATION = ("protocol", "base_url")


@admin.register(Endpoint)
class ProviderAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Only superusers say where prompts and keys are sent."""

    form = ProviderForm
    list_display = ("name", *DESTINATION, "key", "model_count")
    search_fields = ordering = ("name",)

    def get_urls(self) -> list[URLPattern]:
        return [
            path("<uuid:pk>/test/", provider_actions.test_connection, name="assistant_endpoint_test"),
            path("<uuid:pk>/discover/", provider_actions.discover, name="assistant_endpoint_discover"),
            path("<uuid:pk>/add-models/", provider_actions.add_models, name="assistant_endpoint_add_models"),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Endpoint]:
        return super().get_queryset(request).annotate(model_count=Count("chat_models"))  # type: ignore[no-any-return]

    def get_fields(self, request: HttpRequest, obj: Endpoint | None = None) -> Any:
        if obj is None:
            return ("name", *DESTINATION, "new_key")
        key_changes = ("new_key", "clear_key") if self.has_change_permission(request, obj) else ()
        return ("name", *DESTINATION, "key", *key_changes)

    def get_readonly_fields(self, request: HttpRequest, obj: Endpoint | None = None) -> Any:
        return ("key", *(() if request.user.is_superuser else DESTINATION))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    @method_decorator(sensitive_post_parameters("new_key"))
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().changeform_view(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Endpoint, form: ProviderForm, change: bool) -> None:
        if "base_url" in form.changed_data and not obj.sealed_key and change:
            messages.warning(request, "The URL has changed, so this provider now has no key.")
        super().save_model(request, obj, form, change)

    def response_add(
        self, request: HttpRequest, obj: Endpoint, post_url_continue: Any = None
    ) -> HttpResponse:
        """Stays on the provider's page, where testing and discovery come next."""
        if "_save" in request.POST and "_popup" not in request.POST:
            return provider_actions.welcome(request, obj)
        return super().response_add(request, obj, post_url_continue)

    @admin.display
    def key(self, endpoint: Endpoint) -> str:
        if endpoint.api_key is None:
            return "Unreadable: it was stored under another secret key. Enter it again."
        return "Set" if endpoint.sealed_key else "Not set"

    @admin.display(description="models", ordering="model_count")
    def model_count(self, endpoint: Any) -> int:
        return int(endpoint.model_count)
