from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from conversations.links.policy import load_policy
from conversations.models import LinkPolicy


class LinkPolicyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one row, so its page stands in for the list."""
        return self.change_view(request, str(load_policy().pk))

    def get_object(self, request: HttpRequest, object_id: str, from_field: str | None = None) -> LinkPolicy:
        return load_policy()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: LinkPolicy | None = None) -> bool:
        return False
