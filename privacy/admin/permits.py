"""The form for a reason to read, and the list in which a second person consents."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from accounts.signed_in import user_of
from privacy.admin.access import requires
from privacy.admin.gone import ExplainsWhatIsGone
from privacy.admin.layout import page
from privacy.admin.records import ReadOnlyAdmin
from privacy.content import permits
from privacy.content.permits import Scope
from privacy.errors import PrivacyError
from privacy.models import ReadingPermit

CONSENT = "privacy.consent_reading"


class ReasonForm(forms.Form):
    reading_reason = forms.CharField(
        label=gettext_lazy("Why do you need to read this?"),
        label_suffix="",
        min_length=10,
        max_length=1000,
        widget=forms.Textarea({"rows": 3}),
    )


def permit_or_page(
    request: HttpRequest, scope: Scope, *, onward: str = "", **context: Any
) -> ReadingPermit | HttpResponse:
    """Once the reason is stated, the browser goes to `onward`, or else gets the same address again."""
    reader = user_of(request)
    form = ReasonForm(request.POST if "reading_reason" in request.POST else None)
    try:
        if form.is_valid():
            permits.ask(reader, scope, form.cleaned_data["reading_reason"])
            return redirect(onward or request.get_full_path())
        if not form.is_bound and (permit := permits.valid_permit(reader, scope)):
            return permit
        permits.check_readable(reader, scope)
    except PrivacyError as reason:
        return refusal(request, str(reason), **context)
    terms = {"consent": permits.needs_consent(), "hours": permits.VALID_HOURS}
    latest = permits.latest_permit(reader, scope)
    return page(request, "reason", _("State your reason"), form=form, latest=latest, **terms, **context)


def refusal(request: HttpRequest, reason: str, **context: Any) -> HttpResponse:
    response = page(request, "reason", _("You cannot read this"), refusal=reason, **context)
    response.status_code = 403
    return response


@requires(CONSENT)
@require_POST
def decide(request: HttpRequest, pk: UUID) -> HttpResponse:
    consents = "consent" in request.POST
    try:
        permits.decide(user_of(request), pk, consents=consents)
        messages.success(request, _("You have consented.") if consents else _("You have refused."))
    except PrivacyError as reason:
        messages.error(request, str(reason))
    return redirect("admin:privacy_readingpermit_changelist")


@admin.register(ReadingPermit)
class PermitAdmin(ExplainsWhatIsGone, ReadOnlyAdmin):
    why_gone = gettext_lazy(
        "A reason was stated, but its words are gone. A reason is deleted after a year, or with the account "
        "of its reader or of the person whom it concerns. It is also lost if an older backup is restored."
    )
    list_display = ("created_at", "reader", "state", "scope", "reason")
    fields = ("reader", "scope", "reason", "state", "decided_by", "created_at", "expires_at")
    list_filter = ("status",)
    list_select_related = ("reader", "case", "export_of")
    ordering = ("-created_at",)

    def get_urls(self) -> list[URLPattern]:
        return [path("<uuid:pk>/decide/", decide, name="privacy_readingpermit_decide"), *super().get_urls()]

    def _oversees(self, request: HttpRequest) -> bool:
        return request.user.has_perm(CONSENT) or super().has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: ReadingPermit | None = None) -> bool:
        reads = any(map(request.user.has_perm, ("privacy.read_content", "privacy.export_user")))
        return reads or self._oversees(request)

    def get_queryset(self, request: HttpRequest) -> QuerySet[ReadingPermit]:
        if not self.has_view_permission(request):
            raise PermissionDenied
        everyones = ReadingPermit.objects.all()
        return everyones if self._oversees(request) else everyones.filter(reader=user_of(request))

    @admin.display(description=gettext_lazy("State"), ordering="status")
    def state(self, permit: ReadingPermit) -> str:
        is_over = permit.has_expired and permit.status != ReadingPermit.Status.REFUSED
        return _("Expired") if is_over else permit.get_status_display()

    @admin.display(description=gettext_lazy("To read"))
    def scope(self, permit: ReadingPermit) -> str:
        if permit.conversation:
            address = reverse("admin:conversations_conversation_change", args=[permit.conversation])
            name = _("Conversation %(id)s") % {"id": str(permit.conversation)[:8]}
            return format_html('<a href="{}">{}</a>', address, name)
        if not permit.case:
            return _("Data for a request that has been deleted")
        name = _("The export of %(user)s") % {"user": permit.export_of} if permit.export_of else ""
        address = reverse("admin:privacy_subjectrequest_change", args=[permit.case_id])
        what = name or _("Whatever a search of everyone's chats finds")
        return format_html('{} (<a href="{}">{}</a>)', what, address, permit.case)
