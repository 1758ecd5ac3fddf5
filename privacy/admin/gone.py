"""The audit trail outlasts what it links to."""

from typing import Any
from uuid import UUID

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from privacy.admin.layout import page


class ExplainsWhatIsGone(admin.ModelAdmin):  # type: ignore[type-arg]
    why_gone: object

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if not (self.has_view_permission(request) and self._is_gone(object_id)):
            return super().change_view(request, object_id, *args, **kwargs)
        response = page(request, "gone", _("This is no longer kept"), why=self.why_gone)
        response.status_code = 404
        return response

    def _is_gone(self, pk: str) -> bool:
        try:
            return not self.model._base_manager.filter(pk=UUID(pk)).exists()
        except ValueError:
            return False
