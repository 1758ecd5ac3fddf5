from typing import Any
from urllib.parse import urlsplit

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from assistant.admin import health, provider_actions
from assistant.admin.keyed import KeyedAdmin
from assistant.admin.provider_form import ProviderForm
from assistant.models import Endpoint, ProviderFailure, Usage

DESTINATION = ("protocol", "base_url")


@admin.register(Endpoint)
class ProviderAdmin(KeyedAdmin):
    form = ProviderForm
    for_superusers = DESTINATION
    list_display = ("name", *DESTINATION, "key", "model_count", "recent_failures")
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
        return ("name", *DESTINATION, *self.key_fields(request, obj))

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        if endpoint := kwargs.get("obj"):
            context["health"] = health.of(endpoint, endpoint.name)
        return super().render_change_form(request, context, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        """Its calls take its new name. The host tells them from those of a deleted provider of that name."""
        if change and "name" in form.changed_data:
            before = Endpoint.objects.get(pk=obj.pk)
            calls = Usage.objects.filter(provider=before.name, host=urlsplit(before.base_url).hostname or "")
            calls.update(provider=obj.name)
        super().save_model(request, obj, form, change)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Its failed calls go with it, and that takes no permission of its own."""
        deleted, counts, lacking, protected = super().get_deleted_objects(objs, request)
        return deleted, counts, lacking - {ProviderFailure._meta.verbose_name}, protected

    def response_add(
        self, request: HttpRequest, obj: Endpoint, post_url_continue: Any = None
    ) -> HttpResponse:
        """Stays on the provider's page, where testing and discovery come next."""
        if "_save" in request.POST and "_popup" not in request.POST:
            return provider_actions.welcome(request, obj)
        return super().response_add(request, obj, post_url_continue)

    @admin.display(description="models", ordering="model_count")
    def model_count(self, endpoint: Any) -> int:
        return int(endpoint.model_count)

    @admin.display(description="failed calls in 24 hours")
    def recent_failures(self, endpoint: Endpoint) -> int:
        return health.of(endpoint, endpoint.name).recent_count
