"""An export holds all of a person's words, their temporary chats too. So it takes a permit for a case."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from privacy.admin.access import actor_of, on_a_user, requires
from privacy.admin.layout import page
from privacy.admin.permits import permit_or_page, refusal
from privacy.content import permits
from privacy.models import ReadingPermit, SubjectRequest
from privacy.pages import delivery


@requires("privacy.export_user")
@on_a_user
def export(request: HttpRequest, user: User) -> HttpResponse:
    if isinstance(permit := _permit_or_page(request, user), HttpResponse):
        return permit
    if request.method == "POST":
        return delivery.ask(request, user.pk, actor_of(request))
    return page(
        request, "export", _("Export data"), person=user, **delivery.progress(user.pk, actor_of(request))
    )


@requires("privacy.export_user")
@on_a_user
def download(request: HttpRequest, user: User, export: UUID) -> HttpResponseBase:
    stored = delivery.find(user.pk, actor_of(request), export)
    if isinstance(permit := _permit_or_page(request, user), HttpResponse):
        return permit
    return delivery.download(stored, actor_of(request), permit=str(permit.pk), case=str(permit.case_id))


def _permit_or_page(request: HttpRequest, user: User) -> ReadingPermit | HttpResponse:
    if permits.is_forbidden():
        reason = _("Staff may not read messages here. The person can download their data in their settings.")
        return refusal(request, reason, person=user)
    unanswered = SubjectRequest.objects.filter(user=user, answered_on=None, kind=SubjectRequest.Kind.ACCESS)
    if (case := unanswered.order_by("received_on", "pk").first()) is None:
        return page(request, "export_without_request", _("Export data"), person=user)
    onward = reverse("admin:accounts_user_export", args=[user.pk])
    return permit_or_page(request, permits.Scope(case=case.pk, export_of=user.pk), onward=onward, person=user)
