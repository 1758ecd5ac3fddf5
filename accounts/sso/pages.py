import time
from typing import Any

from allauth.account.decorators import reauthentication_required
from allauth.account.utils import get_next_redirect_url
from allauth.core import ratelimit
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.base.constants import AuthProcess
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from accounts.signed_in import user_of
from accounts.sso.identities import disconnect, is_connected
from accounts.sso.refusals import failure

# allauth takes the shape of the provider's answers on trust. `requests` raises kinds of OSError.
BAD_ANSWER = (OSError, ValueError, KeyError, TypeError, AttributeError)


def _provider(request: HttpRequest) -> Any:
    return get_adapter().get_provider(request)


def leave_for_provider(
    request: HttpRequest, process: str = AuthProcess.LOGIN, **errand: object
) -> HttpResponse:
    """By a page that refreshes: our policy's form-action would stop a redirect, and any that follow it."""
    provider = _provider(request)
    if not ratelimit.consume(request, action="login"):
        return render(request, "429.html", status=429)
    afresh = {} if process == AuthProcess.LOGIN else {"prompt": "login", "max_age": "0"}
    try:
        onward = provider.redirect(
            request, process, get_next_redirect_url(request), errand, auth_params=afresh
        )
        url = onward.url
    except BAD_ANSWER as error:
        return failure(request, error)
    return render(request, "accounts/sso_leaving.html", {"url": url, "provider": provider.name})


@require_POST
def sign_in(request: HttpRequest) -> HttpResponse:
    return leave_for_provider(request)


@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    try:
        response: HttpResponse = _provider(request).finish()
    except BAD_ANSWER as error:
        return failure(request, error)
    return response


@login_required
def confirm(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return leave_for_provider(request, AuthProcess.REDIRECT, asked_at=time.time())
    return render(request, "accounts/sso_confirm.html", {"provider": _provider(request).name})


@login_required
@reauthentication_required  # type: ignore[untyped-decorator]
def connection(request: HttpRequest) -> HttpResponse:
    name, user = _provider(request).name, user_of(request)
    has_another_way = user.has_usable_password() and not settings.SSO_ONLY
    if "connect" in request.POST:
        return leave_for_provider(request, AuthProcess.CONNECT, user=str(user.pk))
    if "disconnect" in request.POST and has_another_way:
        disconnect(user)
        messages.success(request, _("%(provider)s is disconnected.") % {"provider": name})
        return redirect("settings")
    context = {"provider": name, "connected": is_connected(user), "has_another_way": has_another_way}
    return render(request, "accounts/sso_connection.html", context)
