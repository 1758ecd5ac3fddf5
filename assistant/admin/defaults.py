from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from assistant.admin.chat_models import current_models, store_configured_model, warn_of_unpriced
from assistant.models import Defaults
from conversations.admin import SingleRowAdmin


@admin.register(Defaults)
class DefaultsAdmin(SingleRowAdmin):
    fields = ("system_prompt", "default_model", "monthly_budget", "currency")

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        store_configured_model()
        return super().formfield_for_foreignkey(db_field, request, queryset=current_models(), **kwargs)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if obj.monthly_budget is not None:
            warn_of_unpriced(request)
