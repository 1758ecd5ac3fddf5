"""The register of requests."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import URLPattern, reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from privacy.admin import cases
from privacy.admin.access import ANSWERING, OVERSEEING, WayIn, has_any
from privacy.admin.gone import ExplainsWhatIsGone
from privacy.models import Case, SubjectRequest

Kind = SubjectRequest.Kind
NEXT_STEPS = {
    Kind.ACCESS: ("admin:accounts_user_export", _("Export data")),
    Kind.RECTIFICATION: ("admin:accounts_user_change", _("Change the account")),
    Kind.ERASURE: ("admin:accounts_user_erase", _("Erase account")),
    Kind.RESTRICTION: ("admin:accounts_user_holds", _("Restrict")),
    Kind.OBJECTION: ("admin:accounts_user_holds", _("Restrict")),
}


def _is_overdue(entry: SubjectRequest) -> bool:
    return entry.answered_on is None and entry.due_on < timezone.localdate()


class StateFilter(admin.SimpleListFilter):
    title = _("state")
    parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("open", _("Open")), ("overdue", _("Overdue")), ("answered", _("Answered"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if self.value() == "overdue":
            unanswered = queryset.filter(answered_on=None)
            return queryset.filter(pk__in=[entry.pk for entry in unanswered if _is_overdue(entry)])
        return queryset.filter(answered_on__isnull=self.value() == "open") if self.value() else queryset


class RequestForm(forms.ModelForm):  # type: ignore[type-arg]
    def clean(self) -> None:
        super().clean()
        received, answered = self.cleaned_data.get("received_on"), self.cleaned_data.get("answered_on")
        if received and received > timezone.localdate():
            self.add_error("received_on", _("This date is in the future."))
        elif received and answered and answered < received:
            self.add_error("answered_on", _("This is before the request was received."))


@admin.register(SubjectRequest)
class RequestAdmin(WayIn, ExplainsWhatIsGone):
    why_gone = _("This request was deleted from the register, or was lost when a backup was restored.")
    opened_by = OVERSEEING
    form = RequestForm
    list_display = ("__str__", "due", "user", "next_step", "its_case", "kind", "received_on", "answered_on")
    list_filter = (StateFilter, "kind")
    list_select_related = ("user", "case")
    ordering = (F("answered_on").desc(nulls_first=True), "received_on")
    autocomplete_fields = ("user",)

    def get_urls(self) -> list[URLPattern]:
        return [*cases.urls, *super().get_urls()]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return has_any(request, ANSWERING) or super().has_add_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: SubjectRequest | None = None) -> bool:
        return has_any(request, ANSWERING) or super().has_change_permission(request, obj)

    def get_readonly_fields(self, request: HttpRequest, obj: SubjectRequest | None = None) -> tuple[str, ...]:
        return ("due", "next_step", "its_case") if obj else ()

    @admin.display(description=_("Due on"))
    def due(self, entry: SubjectRequest) -> str:
        day = date_format(entry.due_on)
        if not _is_overdue(entry):
            return day
        icon = static("admin/img/icon-alert.svg")
        return format_html('{} <img src="{}" alt=""> <strong>{}</strong>', day, icon, _("Overdue"))

    @admin.display(description=_("Next step"))
    def next_step(self, entry: SubjectRequest) -> str:
        if entry.answered_on or not entry.user_id:
            return self.get_empty_value_display()
        view, label = NEXT_STEPS[Kind(entry.kind)]
        return format_html('<a href="{}">{}</a>', reverse(view, args=[entry.user_id]), label)

    @admin.display(description=_("Case"))
    def its_case(self, entry: SubjectRequest) -> str:
        case = getattr(entry, "case", None)
        if case and case.status == Case.Status.CLOSED:
            view, label = "receipt", _("Receipt")
        elif case and entry.answered_on:
            view, label = "receipt", _("Close the case")
        elif entry.answered_on:
            return self.get_empty_value_display()
        else:
            view, label = "overview", _("Go on with the case") if case else _("Open a case")
        return format_html('<a href="{}">{}</a>', cases.address(view, entry.pk), label)
