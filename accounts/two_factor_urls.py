"""allauth's two-factor pages. Its own list of them would import a WebAuthn library at every start."""

from collections.abc import Callable

from allauth.decorators import rate_limit
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.module_loading import import_string

PAGES = [
    ("", "base", "index"),
    ("authenticate/", "base", "authenticate"),
    ("reauthenticate/", "base", "reauthenticate"),
    ("totp/activate/", "totp", "activate_totp"),
    ("totp/deactivate/", "totp", "deactivate_totp"),
    ("recovery-codes/", "recovery_codes", "view_recovery_codes"),
    ("recovery-codes/generate/", "recovery_codes", "generate_recovery_codes"),
    ("recovery-codes/download/", "recovery_codes", "download_recovery_codes"),
]

_limited = rate_limit(action="two_factor")


def _on_first_use(view: str) -> Callable[[HttpRequest], HttpResponse]:
    return lambda request: _limited(import_string(view))(request)


urlpatterns = [
    path(route, _on_first_use(f"allauth.mfa.{package}.views.{view}"), name=f"mfa_{view}")
    for route, package, view in PAGES
]
