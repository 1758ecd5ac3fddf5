"""Pages that ask for the password again. They know only the session's cookie, so no API token opens them."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from allauth.account.decorators import reauthentication_required
from allauth.core.exceptions import ReauthenticationRequired
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

View = Callable[..., HttpResponseBase]


def after_signing_in_again(page: str) -> Callable[[View], View]:
    """Comes back to `page`. allauth would keep a POST and replay it, even one that was thought better of."""

    def decorate(view: View) -> View:
        checked: View = reauthentication_required(view)

        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            try:
                return checked(request, **arguments)
            except ReauthenticationRequired:
                if request.method == "POST" or request.path != reverse(page):
                    return redirect(page)
                raise

        return login_required(guarded)

    return decorate
