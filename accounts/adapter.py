from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts import counters
from accounts.models import User
from accounts.sso import confirmation


class AccountAdapter(DefaultAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def authenticate(self, request: HttpRequest, **credentials: Any) -> Any:
        """Every password is checked here."""
        if settings.SSO_ONLY:
            raise ValidationError(_("Passwords are turned off on this server."))
        # allauth leaves letter case to the database, and SQLite knows only ASCII's.
        if user := User.objects.named(credentials.get("username", "")).first():
            credentials["username"] = user.username
        uncount = counters.count_password(request)
        if owner := super().authenticate(request, **credentials):
            uncount()
        return owner

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        """allauth's own has the Host header in it, so each spelling of that would bring more guesses."""
        return counters.password_key(credentials.get("username", ""))

    def get_reauthentication_methods(self, user: User) -> list[dict[str, Any]]:
        methods = super().get_reauthentication_methods(user)
        allowed = [each for each in methods if not (settings.SSO_ONLY and each["id"] == "reauthenticate")]
        return allowed + confirmation.methods_of(user)

    def is_reauthentication_required(self, **options: Any) -> bool:
        return not confirmation.is_fresh(self.request) and super().is_reauthentication_required(**options)
