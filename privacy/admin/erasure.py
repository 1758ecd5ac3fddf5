"""The erase page and the bulk delete. Neither logs or flashes a name, and neither runs in a transaction."""

from collections import Counter
from collections.abc import Iterator, Sequence

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from accounts.models import User
from privacy.admin.access import actor_of, may_act_on, on_a_user, requires
from privacy.admin.layout import page
from privacy.auditing.refusals import record_refusal
from privacy.erasure.account import check_erasable, erase_users, open_requests
from privacy.erasure.rows import preview
from privacy.errors import PrivacyError
from privacy.models import Channel
from privacy.pages.confirmation import TypedConfirmation, itemise

MOST_AT_ONCE = 50


@requires("privacy.erase_user")
@on_a_user
def erase(request: HttpRequest, user: User) -> HttpResponse:
    return _confirm(request, [user])


@admin.action(permissions=["delete"], description=gettext_lazy("Erase selected users"))
def delete_selected(_admin: object, request: HttpRequest, users: QuerySet[User]) -> HttpResponse | None:
    """Takes the place of Django's action of this name."""
    if 0 < users.count() <= MOST_AT_ONCE:
        return _confirm(request, list(users))
    messages.error(request, _("Choose 1 to %(most)d users to erase.") % {"most": MOST_AT_ONCE})
    return None


def _confirm(request: HttpRequest, users: Sequence[User]) -> HttpResponse:
    person = users[0] if len(users) == 1 else None
    title = ngettext("Erase account", "Erase accounts", len(users))
    if refusals := list(_refusals(request, users)):
        return page(request, "erase", title, person=person, refusals=refusals)
    phrase = person.username if person else _("erase %(count)d accounts") % {"count": len(users)}
    if (form := TypedConfirmation(request, phrase)).is_valid():
        return _erase(request, users)
    counts = sum((Counter(preview(user.pk)) for user in users), Counter[str]())
    shown = {
        "lines": itemise(counts),
        "open_requests": [each for user in users for each in open_requests(user)],
    }
    return page(request, "erase", title, person=person, people=users, form=form, **shown)


def _refusals(request: HttpRequest, users: Sequence[User]) -> Iterator[tuple[User, PrivacyError]]:
    for user in users:
        try:
            _check(request, user)
        except PrivacyError as reason:
            record_refusal(actor_of(request), user)
            yield user, reason


def _check(request: HttpRequest, user: User) -> None:
    if not may_act_on(request, user):
        raise PrivacyError(_("Only a superuser can erase a superuser."))
    check_erasable(user, Channel.ADMIN)
    if user == request.user:
        raise PrivacyError(_("This is your own account. Delete it in your settings."))


def _erase(request: HttpRequest, users: Sequence[User]) -> HttpResponse:
    try:
        erase_users([user.pk for user in users], actor_of(request), wait=False)
    except PrivacyError as reason:
        messages.error(request, str(reason))
        return redirect("admin:privacy_erasure_changelist")
    erased = ngettext(
        "%(count)d account is being erased.", "%(count)d accounts are being erased.", len(users)
    )
    messages.success(request, erased % {"count": len(users)})
    if len(users) == 1:
        return redirect("admin:privacy_erasure_change", users[0].pk)
    return redirect("admin:privacy_erasure_changelist")
