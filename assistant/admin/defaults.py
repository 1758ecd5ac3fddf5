from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from assistant.models import Defaults


@admin.register(Defaults)
class DefaultsAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    fields = ("system_prompt", "default_model", "monthly_budget", "currency")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one row, so its page stands in for the list."""
        return self.change_view(request, str(Defaults.load().pk))

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> Defaults:
        """Also before it was ever saved."""
        return Defaults.load()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Defaults | None = None) -> bool:
        return False
