from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.utils.decorators import method_decorator
from django.views.decorators.debug import sensitive_post_parameters

from assistant.admin.keyed_form import KeyedForm
from assistant.models import Keyed


class KeyedAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """For a server with a key. Only superusers say where users' words and keys are sent."""

    for_superusers: tuple[str, ...]

    def key_fields(self, request: HttpRequest, obj: Keyed | None) -> tuple[str, ...]:
        if obj is None:
            return ("new_key",)
        return ("key", "new_key", "clear_key") if self.has_change_permission(request, obj) else ("key",)

    def get_readonly_fields(self, request: HttpRequest, obj: Keyed | None = None) -> Any:
        return ("key", *(() if request.user.is_superuser else self.for_superusers))

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser

    @method_decorator(sensitive_post_parameters("new_key"))
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().changeform_view(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: Keyed, form: KeyedForm, change: bool) -> None:
        if form.url_field in form.changed_data and not obj.sealed_key and change:
            messages.warning(
                request, f"The URL has changed, so this {self.opts.verbose_name} now has no key."
            )
        super().save_model(request, obj, form, change)

    @admin.display
    def key(self, keyed: Keyed) -> str:
        if keyed.api_key is None:
            return "Unreadable: it was stored under another secret key. Enter it again."
        return "Set" if keyed.sealed_key else "Not set"
