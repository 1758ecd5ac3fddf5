from typing import Any

from django.http import HttpRequest

from accounts import admin as accounts
from accounts.models import User
from assistant.actions import activation
from assistant.admin.budgets import BudgetInline


class UserAdmin(accounts.UserAdmin):
    """Adds to a user's page what concerns their replies. The privacy app adds its part, and registers it."""

    def get_inlines(self, request: HttpRequest, obj: User | None) -> Any:
        return (BudgetInline, *self.inlines) if obj else self.inlines

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if "is_active" not in form.changed_data:
            return
        if obj.is_active:
            activation.reactivate(obj)
        else:
            activation.deactivate(obj)
