from django import forms
from django.contrib import admin
from django.db import models

from assistant.models import ChatModel

PRICES = ("input_price", "output_price")


@admin.register(ChatModel)
class ChatModelAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ("name", "endpoint", "enabled", *PRICES, "for_everyone")
    list_editable = ("enabled", *PRICES)
    list_filter = ("endpoint", "enabled", "for_everyone")
    list_select_related = ("endpoint",)
    search_fields = ("name", "label")
    ordering = ("endpoint__name", "name")
    formfield_overrides = {models.ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}
    fieldsets = (
        (None, {"fields": ("endpoint", "name", "label", "enabled")}),
        ("Prices", {"fields": PRICES, "description": "A model without prices is outside every budget."}),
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
