"""Helping someone back into their account."""

from uuid import UUID

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from accounts import two_factor
from accounts.links import hours
from accounts.models import User
from accounts.passwords import resets
from accounts.shown_once import redirect_with_secret, render_with_secret
from accounts.signed_in import user_of


def may_recover(request: HttpRequest, user: User) -> bool:
    """It opens the account to the one who does it, so it must bring them no rights."""
    actor = user_of(request)
    if not (user.is_active and actor.has_perm("accounts.recover_user")):
        return False
    is_colleague = user.is_staff or user.is_superuser
    return actor.is_superuser or (not is_colleague and actor.has_perms(user.get_all_permissions()))


def recover(request: HttpRequest, pk: UUID) -> HttpResponse:
    if not may_recover(request, user := get_object_or_404(User, pk=pk)):
        raise PermissionDenied
    if "link" in request.POST and not settings.SSO_ONLY:
        _record(request, user, "Made a password reset link.")
        return redirect_with_secret(request, resets.link_for(request, user, maker=user_of(request)))
    if "two_factor" in request.POST and two_factor.turn_off(user):
        _record(request, user, "Turned off two-factor codes.")
        messages.success(request, _("Two-factor codes are off."))
        return redirect(request.path)
    frame = admin.site.each_context(request) | {
        "title": _("Help to sign in"),
        "subtitle": user,
        "person": user,
    }
    context = {"hours": hours(), "two_factor": two_factor.is_on(user)}
    return render_with_secret(request, "admin/accounts/recover.html", frame | context)


def _record(request: HttpRequest, user: User, what: str) -> None:
    LogEntry.objects.log_actions(user_of(request).pk, User.objects.filter(pk=user.pk), CHANGE, what)
