"""The pages of a case. Names travel only in the bodies of requests, and addresses hold only ids."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters, sensitive_variables
from django.views.decorators.http import require_POST

from accounts.reauthentication import View
from privacy.admin.access import actor_of, requires
from privacy.admin.layout import page
from privacy.admin.permits import permit_or_page
from privacy.cases import actions, copy, listing
from privacy.cases.receipt import receipt_of
from privacy.content.permits import Scope
from privacy.errors import PrivacyError
from privacy.models import Case, ReadingPermit, SubjectRequest

READ, CHANGE = "privacy.read_content", "privacy.erase_content"
REFRESH_SECONDS = 2


def address(name: str, request: UUID) -> str:
    return reverse(f"admin:privacy_case_{name}", args=[request])


def _with_permit(view: Callable[..., HttpResponse]) -> View:
    """Even a count of hits tells something of people's chats, so a case follows the rules for reading."""

    @wraps(view)
    @sensitive_variables()
    def guarded(request: HttpRequest, pk: UUID, **arguments: Any) -> HttpResponse:
        entry = get_object_or_404(SubjectRequest, pk=pk)
        case = Case.objects.filter(pk=pk).first() or Case(request=entry)
        if case.status == Case.Status.CLOSED:
            return redirect(address("receipt", pk))
        permit = permit_or_page(request, Scope(case=pk), entry=entry)
        return permit if isinstance(permit, HttpResponse) else view(request, case, permit, **arguments)

    return requires(READ)(sensitive_post_parameters()(guarded))


def _case_page(request: HttpRequest, case: Case, template: str, title: str, **context: Any) -> HttpResponse:
    context |= {"case": case, "entry": case.request, "refresh_seconds": REFRESH_SECONDS}
    return page(request, f"case/{template}", title, **context)


@_with_permit
def overview(request: HttpRequest, case: Case, permit: ReadingPermit) -> HttpResponse:
    context: dict[str, Any] = {"names": case.names or _names_of_account(case)}
    if request.method == "POST":
        try:
            if (given := _posted_ticks(request))["shown"]:
                actions.tick(case.pk, given["shown"], given["ticked"])
            actions.search_for(actor_of(request), case.pk, request.POST.get("names", ""))
            return redirect(request.path)
        except PrivacyError as reason:
            context = {"names": request.POST.get("names", ""), "refusal": str(reason)}
    if case.names and (case.status != Case.Status.PENDING):
        context |= listing.page_of(case, permit, request.GET.get("page")) | {"receipt": receipt_of(case)}
    return _case_page(request, case, "overview", _("Case"), **context)


def _names_of_account(case: Case) -> str:
    user = case.request.user
    return "\n".join(filter(None, (user.get_full_name(), user.email))) if user else ""


class Ids(forms.TypedMultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return True


class Ticks(forms.Form):
    shown = Ids(coerce=UUID, required=False)
    ticked = Ids(coerce=UUID, required=False)
    widen = forms.UUIDField(required=False)
    page = forms.IntegerField(min_value=1, required=False)
    to_page = forms.IntegerField(min_value=1, required=False)
    then = forms.CharField(required=False)


def _posted_ticks(request: HttpRequest) -> dict[str, Any]:
    if not (form := Ticks(request.POST)).is_valid():
        raise BadRequest
    return form.cleaned_data


@requires(READ)
@sensitive_post_parameters()
@require_POST
def tick(request: HttpRequest, pk: UUID) -> HttpResponse:
    """Every button of the list stores the ticks first. It shows nothing, and so needs no permit."""
    given = _posted_ticks(request)
    back = f"{address('overview', pk)}?page={given['to_page'] or given['page'] or 1}"
    try:
        actions.tick(pk, given["shown"], given["ticked"])
        if given["widen"]:
            actions.widen(pk, given["shown"], given["widen"])
            back += f"#conversation-{given['widen']}"
        elif action := {"hits": actions.tick_hits, "none": actions.untick_all}.get(given["then"]):
            action(pk)
        elif given["then"] in ("copy", "redact", "erase"):
            return redirect(address(given["then"], pk))
    except PrivacyError as reason:
        messages.error(request, str(reason))
    return redirect(back)


@_with_permit
def copy_for_person(request: HttpRequest, case: Case, permit: ReadingPermit, download: bool) -> HttpResponse:
    try:
        findings = copy.findings_to_copy(case)
    except PrivacyError as reason:
        messages.error(request, str(reason))
        return redirect(address("overview", case.pk))
    if not download:
        return _case_page(request, case, "copy", _("Art. 15 copy"), count=len(findings))
    disposition = f'attachment; filename="personal-data-{str(case.pk)[:8]}.html"'
    html = copy.make_copy(case, permit, findings, only_lines="lines" in request.GET)
    return HttpResponse(html, headers={"Content-Disposition": disposition})


@requires(CHANGE)
@_with_permit
def change(request: HttpRequest, case: Case, permit: ReadingPermit, task: Case.Task) -> HttpResponse:
    try:
        if request.method != "POST":
            title = _("Erase what is ticked") if task == Case.Task.ERASE else _("Redact what is ticked")
            return _case_page(request, case, "confirm", title, task=task, **listing.preview(case, task))
        actions.change_ticked(actor_of(request), case, task, request.POST.get("version", ""))
    except PrivacyError as reason:
        messages.error(request, str(reason))
    return redirect(address("overview", case.pk))


@requires(READ)
@require_POST
def stop(request: HttpRequest, pk: UUID) -> HttpResponse:
    actions.stop(pk)
    return redirect(address("overview", pk))


@requires(READ)
def receipt(request: HttpRequest, pk: UUID) -> HttpResponse:
    """It needs no permit, so that a case can be closed even once reading is forbidden."""
    case = get_object_or_404(Case, pk=pk)
    if request.method != "POST":
        return _case_page(request, case, "receipt", _("Receipt"), receipt=receipt_of(case))
    try:
        actions.close(actor_of(request), pk)
    except PrivacyError as reason:
        messages.error(request, str(reason))
    return redirect(request.path)


urls: list[URLPattern] = [
    path("<uuid:pk>/case/", overview, name="privacy_case_overview"),
    path("<uuid:pk>/case/tick/", tick, name="privacy_case_tick"),
    path("<uuid:pk>/case/copy/", copy_for_person, {"download": False}, name="privacy_case_copy"),
    path("<uuid:pk>/case/download/", copy_for_person, {"download": True}, name="privacy_case_download"),
    path("<uuid:pk>/case/redact/", change, {"task": Case.Task.REDACT}, name="privacy_case_redact"),
    path("<uuid:pk>/case/erase/", change, {"task": Case.Task.ERASE}, name="privacy_case_erase"),
    path("<uuid:pk>/case/stop/", stop, name="privacy_case_stop"),
    path("<uuid:pk>/case/receipt/", receipt, name="privacy_case_receipt"),
]
