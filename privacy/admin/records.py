"""The audit trail and the erasure receipts, which nobody can change."""

from typing import Any
from uuid import UUID

from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from plumbing.journal.chain import JournalError
from privacy.admin.access import OVERSEEING, WayIn
from privacy.auditing import wording
from privacy.erasure.receipt import steps_of
from privacy.journal.audit_check import check_trail
from privacy.models import AuditEntry, Channel, Erasure, ErasureJob
from privacy.pages.confirmation import itemise


class ReadOnlyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


@admin.register(AuditEntry)
class AuditAdmin(WayIn, ReadOnlyAdmin):
    opened_by = OVERSEEING
    list_display = ("at", "action", "done_by", "whose_data", "details")
    fields = (*list_display, "channel")
    list_filter = ("action", "channel", "at")
    list_select_related = ("actor", "subject")
    search_fields = ("=actor__username", "=subject__username")
    search_help_text = _("Enter the user name of whoever acted or whose data it was, or a receipt's number.")
    ordering = ("-at",)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if self.has_view_permission(request) and not request.GET:  # the check reads the whole journal
            _say_whether_intact(request)
        return super().changelist_view(request, extra_context)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[AuditEntry], search_term: str
    ) -> Any:
        try:
            receipt = UUID(search_term.strip())
        except ValueError:
            return super().get_search_results(request, queryset, search_term)
        return queryset.filter(Q(actor_receipt=receipt) | Q(subject_receipt=receipt)), False

    @admin.display(description=_("Done by"))
    def done_by(self, entry: AuditEntry) -> object:
        nobody = entry.get_channel_display() if entry.channel in (Channel.COMMAND, Channel.WORKER) else None
        return _person(entry.actor, entry.actor_receipt) or nobody or self.get_empty_value_display()

    @admin.display(description=_("Whose data"))
    def whose_data(self, entry: AuditEntry) -> object:
        return _person(entry.subject, entry.subject_receipt) or self.get_empty_value_display()

    @admin.display(description=_("Details"))
    def details(self, entry: AuditEntry) -> str:
        return wording.describe(entry) or self.get_empty_value_display()


def _person(user: User | None, receipt: UUID | None) -> object:
    return (
        format_html("{} ({})", _("An erased account"), wording.link_to("receipt", receipt))
        if receipt
        else user
    )


def _say_whether_intact(request: HttpRequest) -> None:
    try:
        problems = list(check_trail().problems())
    except JournalError as error:
        problems = [error.message]
    for problem in problems:
        messages.error(request, problem)
    if not problems:
        messages.success(
            request, _("The audit trail matches the journal, so no entry has been tampered with.")
        )


@admin.register(Erasure)
class ReceiptAdmin(ReadOnlyAdmin):
    list_display = ("number", "started_at", "finished_at")
    fields = (*list_display, "progress", "erased", "audit_trail")
    ordering = ("-started_at",)

    def has_view_permission(self, request: HttpRequest, obj: Erasure | None = None) -> bool:
        return request.user.has_perm("privacy.erase_user") or super().has_view_permission(request, obj)

    @admin.display(description=_("Receipt number"), ordering="user_id")
    def number(self, receipt: Erasure) -> str:
        return str(receipt.pk)

    @admin.display(description=_("Progress"))
    def progress(self, receipt: Erasure) -> str:
        problem = ErasureJob.objects.filter(pk=receipt.pk).values_list("problem", flat=True).first()
        return render_to_string(
            "admin/privacy/progress.html", {"steps": steps_of(receipt), "problem": problem}
        )

    @admin.display(description=_("Erased"))
    def erased(self, receipt: Erasure) -> str:
        return render_to_string("admin/privacy/counts.html", {"lines": itemise(receipt.counts)})

    @admin.display(description=_("Audit trail"))
    def audit_trail(self, receipt: Erasure) -> str:
        address = reverse("admin:privacy_auditentry_changelist", query={"q": str(receipt.pk)})
        return format_html('<a href="{}">{}</a>', address, _("The entries about this account"))
