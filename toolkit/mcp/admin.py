from typing import Any
from uuid import UUID

from django import forms
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.decorators import permission_required
from django.db import models
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from assistant.admin.audience import AudienceForm, audience
from assistant.admin.keyed import KeyedAdmin
from assistant.admin.keyed_form import CLEARS_KEY, KeyedForm
from assistant.admin.layout import page
from assistant.models import McpServer
from assistant.tools.base import MOST_OUTPUT_CHARACTERS, OUTPUT_CHARACTERS, SECONDS
from toolkit.mcp import inspection, pool

TRUST = ("without_approval", "safe_to_repeat")
ABOUT_TRUST = (
    "Every call needs its user's approval, and one that was interrupted is not made again, "
    "except for the tools that are named here."
)


class McpServerForm(AudienceForm, KeyedForm):
    url_field = "url"
    clean_url = KeyedForm.checked_url

    class Meta:
        model = McpServer
        fields = ("name", "url")
        help_texts = {
            "url": f"Of a streamable HTTP server, which gets the key as a bearer token. {CLEARS_KEY}",
            "call_seconds": f"Empty for {SECONDS}.",
            "output_characters": f"Empty for {OUTPUT_CHARACTERS:,}. At most {MOST_OUTPUT_CHARACTERS:,}.",
        }

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if any(server.name == name for server in settings.MCP_SERVERS):
            raise forms.ValidationError("A server in STEADYCHAT_MCP_CONFIG has this name. Choose another.")
        return name


@permission_required("assistant.change_mcpserver", raise_exception=True)
@require_POST
def try_servers(request: HttpRequest, pk: UUID | None = None) -> HttpResponse:
    if pk:
        findings = inspection.inspect([pool.server_of(get_object_or_404(McpServer, pk=pk))])
    else:
        findings = inspection.inspect_all()
    reports = [
        (finding, [(tool, finding.server.needs_approval(tool.name)) for tool in finding.tools])
        for finding in findings
    ]
    return page(request, "mcpserver/test", "Test results", reports=reports)


@admin.register(McpServer)
class McpServerAdmin(KeyedAdmin):
    form = McpServerForm
    for_superusers = ("url", *TRUST)
    list_display = ("name", "url", "key", "enabled", audience)
    ordering = ("name",)
    formfield_overrides = {models.ManyToManyField: {"widget": forms.CheckboxSelectMultiple}}

    class Media:
        css = {"all": ("assistant/admin.css",)}

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(try_servers)
        return [
            path("test/", view, name="assistant_mcpserver_test"),
            path("<uuid:pk>/test/", view, name="assistant_mcpserver_test"),
            *super().get_urls(),
        ]

    def get_fieldsets(self, request: HttpRequest, obj: McpServer | None = None) -> Any:
        return (
            (None, {"fields": ("name", "url", *self.key_fields(request, obj), "enabled")}),
            ("Trust", {"fields": TRUST, "description": ABOUT_TRUST}),
            ("Limits of a call", {"fields": ("call_seconds", "output_characters")}),
            ("Who may use it", {"fields": ("for_everyone", "groups")}),
        )

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        in_file = [server.name for server in settings.MCP_SERVERS]
        return super().changelist_view(
            request, {"in_file": in_file, "problems": pool.known_problems().items()}
        )
