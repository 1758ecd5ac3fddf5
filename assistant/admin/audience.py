from typing import Any

from django import forms
from django.contrib import admin

from assistant.models import ChatModel, McpServer


class AudienceForm(forms.ModelForm):  # type: ignore[type-arg]
    """For something that is for everyone or for some groups, and never both."""

    def clean(self) -> dict[str, Any]:
        super().clean()
        if self.cleaned_data.get("groups") and self.cleaned_data.get("for_everyone"):
            if "for_everyone" in self.changed_data:
                self.add_error("for_everyone", "To open it to everyone, untick its groups too.")
            else:
                self.cleaned_data["for_everyone"] = False
        return self.cleaned_data


@admin.display(description="Who may use it")
def audience(row: ChatModel | McpServer) -> str:
    if row.for_everyone:
        return "Everyone"
    return ", ".join(sorted(group.name for group in row.groups.all())) or "Nobody"
