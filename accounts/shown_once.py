"""Shows a new token or link on the page after a redirect, so that a reload does not make another.

The secret crosses the redirect in an encrypted cookie, which that page deletes. The server stores nothing.
"""

from collections.abc import Mapping

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.sealing import seal, unseal

COOKIE = "shown_once"
SECONDS = 60


def redirect_with_secret(request: HttpRequest, secret: str) -> HttpResponse:
    response = redirect(request.path)
    response.set_signed_cookie(
        COOKIE,
        seal(secret),
        salt=str(request.user.pk),
        max_age=SECONDS,
        path=request.path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )
    return response


def render_with_secret(request: HttpRequest, template: str, context: Mapping[str, object]) -> HttpResponse:
    """The template gets `secret`, which is empty unless this user has just made one on this page."""
    sealed = request.get_signed_cookie(COOKIE, "", salt=str(request.user.pk), max_age=SECONDS)
    response = render(request, template, {**context, "secret": unseal(sealed or "")})
    if sealed:
        response.delete_cookie(COOKIE, request.path)
    return response
