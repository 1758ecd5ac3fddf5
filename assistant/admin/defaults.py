from django.contrib import admin

from assistant.models import Defaults
from conversations.admin import SingleRowAdmin


@admin.register(Defaults)
class DefaultsAdmin(SingleRowAdmin):
    fields = ("system_prompt", "default_model", "monthly_budget", "currency")
