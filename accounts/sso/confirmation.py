"""Signing in again at the provider, in place of typing a password before something that matters."""

import time
from typing import Any

from allauth.account import app_settings
from allauth.socialaccount.models import SocialLogin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.sso.config import configured
from accounts.sso.identities import is_connected
from accounts.sso.refusals import refusal

SESSION_KEY = "sso_confirmed_at"
CLOCK_SKEW_SECONDS = 60


def methods_of(user: User) -> list[dict[str, Any]]:
    if not (user.is_authenticated and is_connected(user)):
        return []
    description = _("Continue with %(provider)s") % {"provider": configured().name}
    return [{"id": "sso", "description": description, "url": reverse("sso-confirm")}]


def confirm(request: HttpRequest, login: SocialLogin, asked_at: float) -> None:
    if not login.is_existing or login.user != request.user:
        raise refusal(request, _("That is not the identity that this account is connected to."))
    signed_in_at = login.claims.get("auth_time", asked_at)  # not every provider says
    if signed_in_at < asked_at - CLOCK_SKEW_SECONDS:
        raise refusal(
            request, _("The provider did not have you sign in again. Sign out there, and try again.")
        )
    request.session[SESSION_KEY] = time.time()


def is_fresh(request: HttpRequest) -> bool:
    return bool(time.time() - request.session.get(SESSION_KEY, 0) < app_settings.REAUTHENTICATION_TIMEOUT)
