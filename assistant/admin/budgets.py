"""A budget has no page of its own: on its user's page, its changes are logged where an erasure finds them."""

from typing import Any

from django import forms
from django.contrib import admin

from accounts import restriction
from accounts.models import User
from assistant.metering.budgets import as_money, status_of
from assistant.models import Budget


class BudgetForm(forms.ModelForm):  # type: ignore[type-arg]
    no_limit = forms.BooleanField(required=False, help_text="Even if there is a default budget.")

    class Meta:
        model = Budget
        fields = ("monthly",)
        labels = {"monthly": "Monthly budget"}
        help_texts = {"monthly": "In place of the default."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["no_limit"] = not self.instance._state.adding and self.instance.monthly is None

    def clean(self) -> dict[str, Any]:
        """An emptied field must not lift the limit by accident."""
        if not self.errors and (self.cleaned_data["monthly"] is None) != self.cleaned_data["no_limit"]:
            raise forms.ValidationError(
                "Either enter an amount or tick “No limit”. To go back to the default, tick “Delete”."
            )
        return self.cleaned_data


class BudgetInline(admin.StackedInline):  # type: ignore[type-arg]
    model = Budget
    form = BudgetForm
    fields = ("this_month", "monthly", "no_limit")
    readonly_fields = ("this_month",)

    @admin.display
    def this_month(self, budget: Budget) -> str:
        if not User.objects.filter(restriction.usable(), pk=budget.user_id).exists():
            return "Not shown during a restriction."
        status = status_of(budget.user_id)
        spent = f"{as_money(status.spent)} {status.currency} spent"
        if status.budget is None:
            return f"{spent}, with no limit."
        reserved = f", and {as_money(status.reserved)} reserved" if status.reserved else ""
        return f"{spent} of {as_money(status.budget)}{reserved}. It resets on {status.resets_at:%Y-%m-%d}."
